train_pipeline = [
    dict(type="RandomLayer", prob=0.08),
    dict(type="ScaleDrawing", factors=(0.85, 1.18)),
    dict(type="SkewDrawing"),
    dict(type="FlipDrawing"),
    dict(type="RotateDrawing", any_angle=0.22),
    dict(type="CropDrawing", size=11.52),
    dict(type="ExplodeDrawing", layers=0.12, blocks=0.2, both=0.4),
    dict(type="PackDrawing"),
]
media = {"drawn": 0.39, "drawn with pens": 0.06, "plotted": 0.2, "scanned": 0.35}
train_dataloader = dict(
    batch_size=4,
    num_workers=0,
    sampler=dict(type="InfiniteSampler", shuffle=False),
    dataset=dict(
        type="GeneratedPlans", length=1_000_000, seed=4, reuse=6, media=media, pipeline=train_pipeline
    ),
)
val_dataloader = dict(
    batch_size=1,
    num_workers=0,
    sampler=dict(type="DefaultSampler", shuffle=False),
    dataset=dict(type="GeneratedPlans", length=40, seed=2, pipeline=[dict(type="PackDrawing")]),
)
test_dataloader = dict(val_dataloader, dataset=dict(val_dataloader["dataset"], length=100, seed=3))
val_evaluator = [dict(type="PanopticMetric"), dict(type="SemanticF1Metric")]
test_evaluator = [*val_evaluator, dict(type="DrawingScoresMetric"), dict(type="ConfusionMetric")]
