"""``init_cfg=dict(type="Pretrained")``, read as safely as our own checkpoints."""

import logging

from mmengine.logging import print_log
from torch import nn

from cadvision.engine.checkpoints import read_checkpoint
from cadvision.errors import CadvisionError
from cadvision.models.pretrained import describe_mismatch
from cadvision.registry import WEIGHT_INITIALIZERS


@WEIGHT_INITIALIZERS.register_module(name="Pretrained")
class PretrainedInit:
    """Takes safetensors too, and refuses a file that would leave most of the module random."""

    def __init__(self, checkpoint: str, prefix: str | None = None, map_location: str = "cpu") -> None:
        self.checkpoint, self.prefix = checkpoint, f"{prefix.rstrip('.')}." if prefix else ""

    def __call__(self, module: nn.Module) -> None:
        stored, own = read_checkpoint(self.checkpoint)["state_dict"], module.state_dict()
        weights = {key: stored[self.prefix + key] for key in own if self.prefix + key in stored}
        fitting = {key: value for key, value in weights.items() if value.shape == own[key].shape}
        mismatch = describe_mismatch(module, weights)
        if len(fitting) < len(own) / 2:
            raise CadvisionError(
                f"{self.checkpoint}: the weights do not fit {type(module).__name__} ({mismatch}). The file "
                f"holds keys such as {next(iter(stored), None)}: check init_cfg's prefix and the sizes."
            )
        if mismatch:
            print_log(f"{self.checkpoint} leaves some weights random: {mismatch}", "current", logging.WARNING)
        module.load_state_dict(fitting, strict=False)
