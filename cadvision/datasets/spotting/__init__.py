"""Labelled drawings and their transforms."""

from cadvision.datasets.spotting import floorplancad, generated, random_layer, transforms

__all__ = ["floorplancad", "generated", "random_layer", "transforms"]
