# The paper's network, with the short recipe that made the bundled weights on one CPU core.
# The paper's own recipe is boundary_attention_stage1.py to stage3.py.
_base_ = [
    "_base_/models/boundary_attention.py",
    "_base_/datasets/kaleidoshapes.py",
    "_base_/default_runtime.py",
]

model = dict(
    block=dict(dropout=0),
    feedback_gradient=False,
    bf16=True,
    loss=dict(type="JunctionFitLoss", first_helped=1, focus=3),
)

# Small crops with many boundaries in them.
train_dataloader = dict(
    batch_size=2,
    dataset=dict(
        size=32,
        margin=60,
        zoomed=0.3,
        gray=0.03,
        antialias=0.5,
        pipeline=[
            dict(
                type="AddNoise",
                levels=(0, 0.8),
                shares=dict(gaussian=0.85, perlin_sensor=0.06, sensor=0.05, perlin=0.02, pooled=0.02),
            ),
            dict(type="PackBoundaryInputs"),
        ],
    ),
)

# Two iterations cost a third of eight, and the weights are tied.
custom_hooks = [
    dict(
        type="CurriculumHook",
        stages=[
            dict(begin=0, depth=2),
            dict(begin=10000, depth=4, loss_weights=dict(window=0.04)),
            dict(begin=26000, depth=8),
        ],
    )
]
find_unused_parameters = True
train_cfg = dict(by_epoch=False, max_iters=32500, val_interval=32500)
optim_wrapper = dict(
    optimizer=dict(type="MuonAdamW", lr=1.5e-3, weight_decay=0.02, betas=(0.95, 0.99)),
    clip_grad=dict(max_norm=3),
)
param_scheduler = [
    dict(type="LinearLR", start_factor=0.05, by_epoch=False, end=100),
    dict(type="LinearLR", start_factor=1, end_factor=0.01, by_epoch=False, begin=16000, end=33000),
]
