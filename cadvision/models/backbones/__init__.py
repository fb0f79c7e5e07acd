"""Raster backbones, and a neck."""

from cadvision.models.backbones.fpn import FPN
from cadvision.models.backbones.hrnet import HRNet
from cadvision.models.backbones.libraries import HuggingFaceBackbone, TIMMBackbone
from cadvision.models.backbones.resnet import ResNet
from cadvision.models.backbones.unet import UNet

__all__ = ["FPN", "HRNet", "HuggingFaceBackbone", "ResNet", "TIMMBackbone", "UNet"]
