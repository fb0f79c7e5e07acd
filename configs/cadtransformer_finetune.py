"""The default spotter, tuned on the tiles of ``cadvision label``. The classes are those of the tiles."""

_base_ = ["_base_/models/cadtransformer_lite.py", "_base_/default_runtime.py"]

load_from = "cadtransformer_lite"

train_dataloader = dict(
    batch_size=2,
    num_workers=0,
    sampler=dict(type="InfiniteSampler", shuffle=True),
    dataset=dict(
        type="FloorPlanCADDataset",
        data_root="data/own",
        split="train",
        pipeline=[
            dict(type="ScaleDrawing", factors=(0.9, 1.1)),
            dict(type="FlipDrawing"),
            dict(type="RotateDrawing", any_angle=0.1),
            dict(type="CropDrawing", size=11.52),
            dict(type="ExplodeDrawing"),
            dict(type="PackDrawing"),
        ],
    ),
)
val_dataloader = dict(
    batch_size=1,
    num_workers=0,
    dataset=dict(
        type="FloorPlanCADDataset", data_root="data/own", split="val", pipeline=[dict(type="PackDrawing")]
    ),
)
test_dataloader = dict(val_dataloader, dataset=dict(val_dataloader["dataset"], split="test"))
val_evaluator = [dict(type="PanopticMetric"), dict(type="SemanticF1Metric")]
test_evaluator = val_evaluator

max_iters = 1000
train_cfg = dict(by_epoch=False, max_iters=max_iters, val_interval=250)
val_cfg = dict()
test_cfg = dict()
optim_wrapper = dict(
    optimizer=dict(type="MuonAdamW", lr=1e-3, weight_decay=0.0), clip_grad=dict(max_norm=2.0)
)
param_scheduler = [
    dict(type="LinearLR", start_factor=0.1, by_epoch=False, begin=0, end=50),
    dict(
        type="LinearLR",
        start_factor=1.0,
        end_factor=0.02,
        by_epoch=False,
        begin=max_iters // 2,
        end=max_iters,
    ),
]
