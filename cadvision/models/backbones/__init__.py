"""Raster backbones."""

from cadvision.models.backbones.hrnet import HRNet
from cadvision.models.backbones.resnet import ResNet
from cadvision.models.backbones.unet import UNet

__all__ = ["HRNet", "ResNet", "UNet"]
