# The paper: HRNetV2-W48 tokens, ViT-S blocks and Random Layer, on FloorPlanCAD.
_base_ = [
    "_base_/models/cadtransformer.py",
    "_base_/datasets/floorplancad.py",
    "_base_/schedules/cadtransformer_40e.py",
    "_base_/default_runtime.py",
]
