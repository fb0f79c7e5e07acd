"""Raster backbones."""
