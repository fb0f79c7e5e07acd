# The default for `cadvision boundaries`: a convolutional encoder, then one iteration of boundary attention
# on 9×9 patches at every second pixel.
_base_ = ["_base_/datasets/kaleidoshapes.py", "_base_/default_runtime.py"]

model = dict(
    type="BoundaryAttention",
    encoder=dict(type="ConvEncoder", channels=(32, 64, 96, 96), out_channels=40),
    grid=dict(size=9, window_sizes=(3, 5, 9), distance_unit=4, boundary_width=0.7),
    block=dict(neighborhood=5, heads=2, layers=1, mlp_channels=96, dropout=0),
    num_blocks=1,
    iterations=1,
    range_per_channel=False,
    feedback_gradient=False,
    tile_size=512,
    tile_margin=64,
    second_look=0.15,
    loss=dict(type="JunctionFitLoss", earlier=0.3, color=0, window=0.03),
)

# Kaleidoshapes from clean to very noisy. A quarter of it is made to look like photographs.
noisy = [
    dict(
        type="AddNoise",
        levels=(0.03, 1.1),
        shares=dict(gaussian=0.8, sensor=0.08, perlin_sensor=0.08, perlin=0.02, pooled=0.02),
    ),
]
photographed = [
    dict(type="Shade", prob=0.7),
    dict(type="LowerContrast", prob=0.6),
    dict(type="Blur", prob=0.6),
    dict(type="AddNoise", levels=(0, 0.3), skew=4, shares=dict(gaussian=0.3, sensor=0.3, grain=0.4)),
    dict(type="CompressJPEG", prob=0.3),
]
train_dataloader = dict(
    batch_size=5,
    dataset=dict(
        size=79,
        seed=1,
        length=1_000_000,
        margin=40,
        gray=0.05,
        antialias=0.5,
        zoomed=0.2,
        outlined=0.12,
        pipeline=[
            dict(type="RandomChoice", transforms=[noisy, photographed], prob=[0.75, 0.25]),
            dict(type="PackBoundaryInputs"),
        ],
    ),
)

# The encoder first learns alone, at half the cost of a step.
custom_hooks = [dict(type="CurriculumHook", stages=[dict(begin=0, depth=0), dict(begin=6000, depth=1)])]
find_unused_parameters = True
train_cfg = dict(by_epoch=False, max_iters=18000, val_interval=6000)
optim_wrapper = dict(
    optimizer=dict(type="MuonAdamW", lr=1.5e-3, weight_decay=0.05), clip_grad=dict(max_norm=3)
)
param_scheduler = [
    dict(type="LinearLR", start_factor=0.05, by_epoch=False, end=100),
    dict(type="LinearLR", start_factor=1, end_factor=0.005, by_epoch=False, begin=6000, end=18000),
]
