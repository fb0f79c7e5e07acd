# The paper's config with only the backbone swapped.
_base_ = ["cadtransformer_hrnet.py"]

model = dict(backbone=dict(_delete_=True, type="ResNet", depth=50, pretrained="timm/resnet50.a1_in1k"))
