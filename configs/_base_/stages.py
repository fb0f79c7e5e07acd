# What `spot` does with a sheet. A config overrides a phase by giving its own list under that key.
stages = dict(
    survey=[
        dict(type="FindScale"),
        dict(type="FindViews"),
        dict(type="ReadLettering"),
        dict(type="NameViews"),
        dict(type="ScaleEachPlan"),
        dict(type="EditSurvey"),
        dict(type="OutlineWideStrokes"),
    ],
    spot=[
        dict(type="SpotSymbols"),
        dict(type="FindBareLeaves"),
        dict(type="JoinOpenings"),
        dict(type="ApplyRules"),
        dict(type="EditLabels"),
    ],
    measure=[
        dict(type="MeasureSymbols"),
        dict(type="MeasureOpenings"),
        dict(type="FindWallsAndRooms"),
        dict(type="MarkOpenings"),
        dict(type="NameRooms"),
        dict(type="EditRooms"),
    ],
)
# The network behind the scale and the views, as `get_model` takes it.
surveyor = dict(name_or_config="surveyor", weights=None)
