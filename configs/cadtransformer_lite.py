"""The default spotter: a small U-Net, geometry features and a k-NN transformer, on generated plans."""

_base_ = [
    "_base_/models/cadtransformer_lite.py",
    "_base_/datasets/generated_plans.py",
    "_base_/default_runtime.py",
]

max_iters = 8700
train_cfg = dict(by_epoch=False, max_iters=max_iters, val_interval=max_iters)
val_cfg = dict()
test_cfg = dict()
optim_wrapper = dict(
    optimizer=dict(type="MuonAdamW", lr=2e-3, weight_decay=0.03), clip_grad=dict(max_norm=2.0)
)
param_scheduler = [
    dict(type="LinearLR", start_factor=0.05, by_epoch=False, begin=0, end=125),
    dict(
        type="LinearLR",
        start_factor=1.0,
        end_factor=0.01,
        by_epoch=False,
        begin=max_iters * 2 // 5,
        end=max_iters,
    ),
]
