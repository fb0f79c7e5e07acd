# What `spot` does with a sheet. A config overrides a phase by giving its own list under that key.
stages = dict(
    survey=[dict(type="FindScale"), dict(type="EditSurvey")],
    spot=[dict(type="SpotSymbols"), dict(type="EditLabels")],
    measure=[
        dict(type="MeasureSymbols"),
        dict(type="MeasureOpenings"),
        dict(type="FindWallsAndRooms"),
        dict(type="MarkOpenings"),
        dict(type="NameRooms"),
        dict(type="EditRooms"),
    ],
)
