"""Start-up time."""

import sys
from types import ModuleType

_SHARDED_TRAINING = {
    "mmengine.model.wrappers.fully_sharded_distributed": "MMFullyShardedDataParallel",
    "mmengine.optim.optimizer.zero_optimizer": "ZeroRedundancyOptimizer",
}


def skip_sharded_training() -> None:
    """Leave FSDP and ZeRO out of a process that will not train.

    ``mmengine.model`` imports both, and they SymPy, which takes over half as long as PyTorch itself.
    """
    for path, name in _SHARDED_TRAINING.items():
        placeholder = ModuleType(path)
        setattr(placeholder, name, object)
        sys.modules.setdefault(path, placeholder)
