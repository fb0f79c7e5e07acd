_base_ = ["../configs/_base_/default_runtime.py"]
custom_imports = dict(imports=["toy_task"])

model = dict(type="ToyModel")
train_dataloader = dict(
    batch_size=4,
    sampler=dict(type="InfiniteSampler", shuffle=True),
    dataset=dict(type="ToyDataset", length=12),
)
val_dataloader = test_dataloader = dict(batch_size=1, dataset=dict(type="ToyDataset", length=5))
val_evaluator = test_evaluator = dict(type="ToyMetric")
train_cfg = dict(by_epoch=False, max_iters=12, val_interval=3)
val_cfg = test_cfg = dict()
optim_wrapper = dict(type="OptimWrapper", optimizer=dict(type="AdamW", lr=0.05))
param_scheduler = [
    dict(type="LinearLR", start_factor=0.1, by_epoch=False, end=3),
    dict(type="CosineAnnealingLR", by_epoch=False, begin=3, end=12, T_max=9),
]
default_hooks = dict(logger=dict(interval=1), checkpoint=dict(interval=4))
