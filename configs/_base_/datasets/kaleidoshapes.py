# The paper's data: 125×125 crops under its five kinds of noise at levels from 0.3 to 0.8.
pipeline = [dict(type="AddNoise"), dict(type="PackBoundaryInputs")]
train_dataloader = dict(
    batch_size=4,
    num_workers=0,
    sampler=dict(type="InfiniteSampler", shuffle=True),
    dataset=dict(type="Kaleidoshapes", pipeline=pipeline),
)
test_dataloader = dict(
    batch_size=1,
    num_workers=0,
    dataset=dict(type="Kaleidoshapes", split="test", length=32, pipeline=pipeline),
)
test_evaluator = dict(type="BoundaryMetric", pixels=2, thresholds=19)
test_cfg = dict()
val_dataloader = dict(
    batch_size=1,
    num_workers=0,
    dataset=dict(type="Kaleidoshapes", split="val", length=16, pipeline=pipeline),
)
val_evaluator = test_evaluator
val_cfg = dict()
