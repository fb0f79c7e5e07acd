"""Networks as files that run without cadvision."""

import copy
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from cadvision.datasets.plans.plan import generate_plan
from cadvision.errors import CadvisionError, UsageError
from cadvision.io.files import whole_file
from cadvision.structures.tile import TileBatch
from cadvision.tracing.recogniser import without_telemetry

BOUNDARY_OUTPUTS = ("boundary", "distance", "features", "junctions")
_ONNX_TOLERANCE = 2e-3  # of the mean error


class _BoundaryMaps(nn.Module):
    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, image: Tensor) -> tuple[Tensor, ...]:
        maps = self.model(image)
        return tuple(maps[name] for name in BOUNDARY_OUTPUTS)


class _TileNetwork(nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, tile: dict[str, Any]) -> tuple[Tensor, Tensor]:
        return self.model._forward(TileBatch(**tile))


def export_onnx(model: Any, path: Path, height: int, width: int) -> None:
    """A boundary model, from a 1×3×height×width ``image`` to ``BOUNDARY_OUTPUTS``, checked in onnxruntime."""
    with without_telemetry():
        import onnxruntime

    if not hasattr(model, "estimate"):
        raise UsageError(f"{path}: only boundary models export to ONNX. Write a spotter as .pt2.")
    if min(height, width) < model.grid.size:
        raise UsageError(f"{path}: the size must be at least a patch of {model.grid.size} pixels.")
    rng = np.random.default_rng(0)
    blocks = (
        rng.random((1, 3, 4, 4)).repeat(-(-height // 4), 2).repeat(-(-width // 4), 3)[..., :height, :width]
    )
    image = torch.from_numpy(blocks + rng.normal(0, 0.05, blocks.shape)).float()
    network = _BoundaryMaps(model).eval()
    with torch.no_grad(), whole_file(path) as scratch:
        expected = network(image)
        try:
            program = torch.onnx.export(
                network,
                (image,),
                input_names=["image"],
                output_names=BOUNDARY_OUTPUTS,
                dynamo=True,
                verbose=False,
            )
        except ImportError as error:
            raise CadvisionError("Exporting to ONNX needs `pip install onnx onnxscript`.") from error
        assert program is not None
        program.save(scratch, external_data=False)
        with without_telemetry():
            session = onnxruntime.InferenceSession(scratch)
        found = session.run(None, {"image": image.numpy()})
        for name, theirs, ours in zip(BOUNDARY_OUTPUTS, found, expected):
            if not (error_size := np.abs(theirs - ours.numpy()).mean()) < _ONNX_TOLERANCE:
                raise CadvisionError(
                    f"{path}: not written, since onnxruntime's {name} is off by {error_size:.2g}."
                )


def tile_inputs(model: Any, tile: Any) -> dict[str, Any]:
    """What an exported spotter takes for one of ``model.prepare_sample.whole(drawing).tiles``."""
    batch = TileBatch.stack([tile], torch.device("cpu"))
    return {field.name: getattr(batch, field.name) for field in fields(batch)}


def export_spotter(model: Any, path: Path) -> None:
    """A spotter's network, from ``tile_inputs`` to each token's logits and offsets, for any tile."""
    if not hasattr(model, "spot"):
        raise UsageError(f"{path}: only spotters export as .pt2. Write a boundary model as .onnx.")
    example = tile_inputs(model, model.prepare_sample.whole(generate_plan(0, 0)).tiles[0])
    network = _TileNetwork(copy.deepcopy(model).to(memory_format=torch.contiguous_format))
    free = torch.export.Dim.AUTO
    shapes: dict[str, Any] = {name: {0: free} for name in example}
    shapes |= {"images": {2: free, 3: free}, "neighbours": [{0: free} for _ in example["neighbours"]]}
    with torch.no_grad(), whole_file(path) as scratch:
        program = torch.export.export(network, (example,), dynamic_shapes=(shapes,), strict=False)
        program.example_inputs = None
        torch.export.save(program, scratch)
