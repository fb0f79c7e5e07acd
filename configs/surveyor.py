"""The network behind the scale and the views, on generated sheets."""

_base_ = ["_base_/default_runtime.py"]

model = dict(
    type="Surveyor",
    backbone=dict(type="UNet", in_channels=4, widths=[16, 32, 64, 96, 128], depths=[0, 1, 1, 2, 2], finest=1),
)

glimpses = dict(type="GeneratedSheets", pipeline=[dict(type="GlimpseSheet")])
train_dataloader = dict(
    batch_size=16,
    num_workers=0,
    sampler=dict(type="InfiniteSampler", shuffle=False),
    dataset=dict(glimpses, length=10_000_000, seed=14, reuse=40),
)
val_dataloader = dict(
    batch_size=16,
    num_workers=0,
    sampler=dict(type="DefaultSampler", shuffle=False),
    dataset=dict(glimpses, length=768, seed=12, reuse=8),
)
test_dataloader = dict(val_dataloader, dataset=dict(glimpses, length=1536, seed=13, reuse=8))
val_evaluator = test_evaluator = [dict(type="GlimpseMetric")]

max_iters = 10_000
train_cfg = dict(by_epoch=False, max_iters=max_iters, val_interval=max_iters)
val_cfg = dict()
test_cfg = dict()
optim_wrapper = dict(
    optimizer=dict(type="MuonAdamW", lr=4e-3, weight_decay=0.03), clip_grad=dict(max_norm=2.0)
)
param_scheduler = [
    dict(type="LinearLR", start_factor=0.05, by_epoch=False, begin=0, end=100),
    dict(type="LinearLR", start_factor=1.0, end_factor=0.01, by_epoch=False, begin=3000, end=max_iters),
]
