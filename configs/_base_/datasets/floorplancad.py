# FloorPlanCAD as `cadvision download floorplancad` leaves it. --data-root takes any labelled SVGs.

train_dataloader = dict(
    batch_size=1,
    num_workers=2,
    sampler=dict(type="InfiniteSampler", shuffle=True),
    dataset=dict(
        type="FloorPlanCADDataset",
        data_root="data/floorplancad",
        split="train",
        pipeline=[
            dict(type="RandomLayer", prob=0.5),
            dict(type="FlipDrawing"),
            dict(type="RotateDrawing"),
            dict(type="ScaleDrawing", factors=(0.9, 1.1)),
            dict(type="CropDrawing", size=14.0),
            dict(type="PackDrawing"),
        ],
    ),
)
val_dataloader = dict(
    batch_size=1,
    num_workers=2,
    sampler=dict(type="DefaultSampler", shuffle=False),
    dataset=dict(
        type="FloorPlanCADDataset",
        data_root="data/floorplancad",
        split="val",
        pipeline=[dict(type="PackDrawing")],
    ),
)
test_dataloader = dict(val_dataloader, dataset=dict(val_dataloader["dataset"], split="test"))

val_evaluator = [dict(type="PanopticMetric")]
test_evaluator = [
    dict(type="PanopticMetric"),
    dict(type="SymPointMetric"),
    dict(type="SemanticF1Metric"),
    dict(type="BoxAPMetric"),
    dict(type="ConfusionMetric"),
    dict(type="DrawingScoresMetric"),
]
val_cfg = dict()
test_cfg = dict()
