"""The default spotter, tuned on the tiles of ``cadvision label``. The classes are those of the tiles."""

_base_ = ["cadtransformer_lite.py"]

load_from = "cadtransformer_lite"

custom_imports = dict(imports=["cadvision.apis.tuning"])
custom_hooks = [dict(type="TuningHook", generated=dict(length=12, seed=2))]

tiles = dict(_delete_=True, type="TuningDrawings", data_root="tiles", pipeline=[dict(type="PackDrawing")])
generated = dict(length=96, seed=1, media=_base_.media)
train_dataloader = dict(
    batch_size=3,
    sampler=dict(shuffle=True),
    dataset=dict(tiles, split="train", generated=generated, share=1 / 3, pipeline=_base_.train_pipeline),
)
val_dataloader = dict(dataset=dict(tiles, split="val"))
test_dataloader = dict(dataset=dict(tiles, split="test"))

train_cfg = dict(max_iters=1000, val_interval=250)
optim_wrapper = dict(optimizer=dict(lr=3e-4, weight_decay=0.0))
param_scheduler = [
    dict(type="LinearLR", start_factor=0.1, by_epoch=False, begin=0, end=50),
    dict(type="LinearLR", start_factor=1.0, end_factor=0.02, by_epoch=False, begin=500, end=1000),
]
