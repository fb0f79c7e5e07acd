model = dict(
    type="CADTransformer",
    tiler=dict(
        type="Tiler",
        size=25.6,
        margin=1.92,
        pixel=0.04,
        pad_to=32,
        neighbours=[8, (10, 0.25), (10, 0.1), (10, 0.4)],
        sample_spacing=0.3,
        merge=0.12,
        geometry=True,
        ink=True,
    ),
    backbone=dict(
        type="UNet", in_channels=6, widths=[24, 56, 96, 128, 144], depths=[1, 1, 2, 2, 1], finest=1
    ),
    transformer=dict(
        type="KnnTransformer",
        width=96,
        heads=3,
        depths=[1, 1, 1, 1],
        mlp_ratio=2,
        position_width=32,
        position_unit=0.5,
        pool_after=[0, 2],
    ),
    semantic_head=dict(type="SemanticHead", hidden=128, scale=16.0, smoothing=0.02),
    offset_head=dict(type="BoxHead", hidden=192, weight=0.5, unit=1.0),
    grouper=dict(type="VotingGrouper"),
    upright=True,
    balance=0.4,
)
