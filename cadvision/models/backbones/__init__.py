"""Raster backbones."""

from cadvision.models.backbones.hrnet import HRNet
from cadvision.models.backbones.resnet import ResNet

__all__ = ["HRNet", "ResNet"]
