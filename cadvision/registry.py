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
STAGES = Registry("stage", scope="cadvision", locations=["cadvision.analysis.stages"])
HOOKS = _child(root.HOOKS, "engine.hooks", "engine.curriculum")
OPTIMIZERS = _child(root.OPTIMIZERS, "engine.muon")
OPTIM_WRAPPERS = _child(root.OPTIM_WRAPPERS, "engine.amp")

# MMEngine warns whenever it builds from a registry that has no child in the default scope.
for _parent in (
    root.DATA_SAMPLERS,
    root.EVALUATOR,
    root.LOG_PROCESSORS,
    root.LOOPS,
    root.MODEL_WRAPPERS,
    root.OPTIM_WRAPPER_CONSTRUCTORS,
    root.PARAM_SCHEDULERS,
    root.VISBACKENDS,
    root.VISUALIZERS,
    root.WEIGHT_INITIALIZERS,
):
    _child(_parent)
