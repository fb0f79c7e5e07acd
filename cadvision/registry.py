"""Children of MMEngine's registries, in the scope ``cadvision``. Each imports its members on first use."""

from mmengine import registry as root
from mmengine.registry import Registry


def _child(parent: Registry, *packages: str) -> Registry:
    locations = [f"cadvision.{package}" for package in packages]
    return Registry(parent.name, parent=parent, scope="cadvision", locations=locations)


MODELS = _child(root.MODELS, "models.backbones", "models.spotting", "models.boundaries", "models.sheets")
DATASETS = _child(root.DATASETS, "datasets.spotting", "datasets.boundaries", "datasets.sheets")
TRANSFORMS = _child(root.TRANSFORMS, "datasets.spotting", "datasets.boundaries", "datasets.sheets")
METRICS = _child(
    root.METRICS, "evaluation.spotting", "evaluation.boundaries", "evaluation.sheets", "evaluation.takeoff"
)
STAGES = Registry("stage", scope="cadvision", locations=["cadvision.analysis.stages"])
HOOKS = _child(root.HOOKS, "engine.hooks", "engine.curriculum")
LOOPS = _child(root.LOOPS)
VISUALIZERS = _child(root.VISUALIZERS)
WEIGHT_INITIALIZERS = _child(root.WEIGHT_INITIALIZERS)
OPTIMIZERS = _child(root.OPTIMIZERS, "engine.muon")
OPTIM_WRAPPERS = _child(root.OPTIM_WRAPPERS, "engine.amp")

# MMEngine warns whenever it builds from a registry that has no child in the default scope.
for _parent in (
    root.DATA_SAMPLERS,
    root.EVALUATOR,
    root.LOG_PROCESSORS,
    root.MODEL_WRAPPERS,
    root.OPTIM_WRAPPER_CONSTRUCTORS,
    root.PARAM_SCHEDULERS,
    root.VISBACKENDS,
):
    _child(_parent)
