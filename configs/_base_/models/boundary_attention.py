model = dict(
    type="BoundaryAttention",
    encoder=dict(type="NeighborhoodMixer", channels=64, token_channels=96, depth=2),
    grid=dict(size=17, window_sizes=(3, 9, 17), distance_unit=8.5),
    block=dict(token_channels=8, neighborhood=11, heads=4, layers=2, mlp_channels=128, dropout=0.1),
    num_blocks=2,
    iterations=4,
    num_wedges=3,
)
