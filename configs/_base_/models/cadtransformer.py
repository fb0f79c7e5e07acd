# CADTransformer as in the paper (Fan et al., CVPR 2022). docs/training.md shows how to switch each part off.
model = dict(
    type="CADTransformer",
    # 14 m in 700 pixels, and k for each stage.
    tiler=dict(type="Tiler", size=14.0, pixel=0.02, neighbours=(2, 4, 8, 16)),
    backbone=dict(type="HRNet", width=48, pretrained="timm/hrnet_w48.ms_in1k"),
    transformer=dict(
        type="KnnTransformer",
        width=384,
        heads=6,
        depths=(2, 2, 6, 2),
        fusion=True,
        pretrained="timm/vit_small_patch16_224.augreg_in21k_ft_in1k",
    ),
    semantic_head=dict(type="SemanticHead", hidden=768, scale=30.0),
    offset_head=dict(type="OffsetHead", weight=0.3),
    grouper=dict(type="MeanShiftGrouper"),
)
