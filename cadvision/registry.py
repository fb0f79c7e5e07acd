"""Children of MMEngine's registries, in the scope ``cadvision``. Each imports its members on first use."""

from mmengine import registry as root
from mmengine.registry import Registry


def _child(parent: Registry, *packages: str) -> Registry:
    locations = [f"cadvision.{package}" for package in packages]
    return Registry(parent.name, parent=parent, scope="cadvision", locations=locations)


MODELS = _child(root.MODELS, "models.backbones", "models.spotting", "models.boundaries")
DATASETS = _child(root.DATASETS, "datasets.spotting", "datasets.boundaries")
TRANSFORMS = _child(root.TRANSFORMS, "datasets.spotting", "datasets.boundaries")
METRICS = _child(root.METRICS, "evaluation.spotting", "evaluation.boundaries")
