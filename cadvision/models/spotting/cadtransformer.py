"""CADTransformer (Fan et al., CVPR 2022)."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from mmengine.model import BaseDataPreprocessor, BaseModel

from cadvision.errors import CadvisionError
from cadvision.models.precision import bf16_if_native
from cadvision.models.spotting.preparation import Preparation
from cadvision.models.spotting.tokeniser import RasterTokeniser
from cadvision.registry import MODELS
from cadvision.structures.classes import FLOORPLANCAD, ClassTable
from cadvision.structures.drawing import Drawing
from cadvision.structures.samples import SpottingSample
from cadvision.structures.tile import Tile, TileBatch

Config = dict[str, Any]
_MIRRORS = np.array([[1.0, 1.0], [-1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]])


class _KeepDrawings(BaseDataPreprocessor):
    """Drawings and tiles stay in NumPy until the model stacks them."""

    def forward(self, data: dict, training: bool = False) -> dict:
        return data


@MODELS.register_module()
class CADTransformer(BaseModel):
    """Tiler, tokeniser, transformer, two heads and grouping. Inputs are ``Drawing``s whose unit is known.

    Args:
        offset_head: None groups the midpoints themselves.
        classes: A class table in its plain form; FloorPlanCAD's if None.
        upright: Whether to turn a sheet so that its main direction follows the axes.
        balance: 0 gives every token the same weight in the losses, as in the paper. Above 0, tokens weigh as
            they do in the metrics, divided by their class's total in the batch to this power.
        neck: Reworks the backbone's maps.
        max_tokens: A training sample with more is cropped further. The paper's model takes 0.73 MB for each.
        tta: Whether to average over the sheet's four mirror images.
        bf16: Whether inference runs the network in bf16 on a device that has it.
    """

    class_tensors = ("semantic_head.classifier.weight",)
    """The weights that have a row for each class."""
    folder_dataset = "FloorPlanCADDataset"
    """What ``--data-root`` reads in place of generated data."""

    def __init__(
        self,
        tiler: Config,
        backbone: Config | None,
        transformer: Config,
        semantic_head: Config,
        offset_head: Config | None,
        grouper: Config,
        classes: list[Config] | None = None,
        upright: bool = False,
        balance: float = 0.0,
        init_cfg: Config | None = None,
        neck: Config | None = None,
        max_tokens: int | None = 12_000,
        tta: bool = False,
        bf16: bool = False,
    ) -> None:
        super().__init__(_KeepDrawings(), init_cfg)
        self.classes = FLOORPLANCAD if classes is None else ClassTable.from_plain(classes)
        self.upright, self.balance, self.max_tokens = upright, balance, max_tokens
        self.tta, self.bf16 = tta, bf16
        self.tiler, self.grouper = MODELS.build(tiler), MODELS.build(grouper)
        self.transformer = MODELS.build(transformer)
        width = self.transformer.width
        self.tokeniser = RasterTokeniser(
            backbone, width, self.tiler.pixel, self.tiler.geometry, self.tiler.ink, neck
        )
        self.semantic_head = MODELS.build(dict(semantic_head, width=width, num_classes=len(self.classes)))
        self.offset_head = offset_head and MODELS.build(dict(offset_head, width=width))

    @property
    def prepare_sample(self) -> Preparation:
        """The engine runs this in the training loader's workers."""
        return Preparation(self.tiler, self.classes, self.upright, self.max_tokens)

    def forward(
        self,
        inputs: Sequence[Drawing],
        data_samples: Sequence[SpottingSample] | None = None,
        mode: str = "tensor",
    ) -> Any:
        """``"tensor"`` returns the logits and offsets of the tokens of all the inputs' tiles."""
        if mode == "loss":
            return self.loss(inputs, data_samples)
        if mode == "predict":
            return self.predict(inputs, data_samples or [SpottingSample() for _ in inputs])
        if mode == "tensor":
            if tiles := [tile for drawing in inputs for tile in self.prepare_sample.whole(drawing).tiles]:
                return self._forward(self._stack(tiles))
            return tuple(
                torch.zeros(0, n, device=self._device) for n in (len(self.classes), self._offset_width)
            )
        raise ValueError(f"mode is 'loss', 'predict' or 'tensor', not {mode!r}")

    def loss(
        self, inputs: Sequence[Drawing], data_samples: Sequence[SpottingSample] | None = None
    ) -> dict[str, torch.Tensor]:
        if any(drawing.classes.names != self.classes.names for drawing in inputs):
            raise CadvisionError(
                "The data's classes are not the model's. Give model.classes the data's table."
            )
        tiled = [
            sample.get("tiled") or self.prepare_sample.for_training(drawing)
            for drawing, sample in zip(inputs, data_samples or [SpottingSample() for _ in inputs])
        ]
        sheets = [(each.sheet, each.tiles) for each in tiled if each.tiles]
        if not sheets:
            return dict(loss_semantic=0 * torch.stack([weight.sum() for weight in self.parameters()]).sum())
        batch = self._stack([tile for _, tiles in sheets for tile in tiles])
        logits, offsets = self._forward(batch)
        label = np.concatenate([sheet.label[tile.leader] for sheet, tiles in sheets for tile in tiles])
        labels, weights = torch.from_numpy(label).to(logits.device), torch.ones_like(batch.weights)
        if self.balance:
            totals = torch.bincount(labels + 1, batch.weights) + 0.002 * batch.weights.sum()
            weights = batch.weights / totals[labels + 1] ** self.balance
        losses = dict(loss_semantic=self.semantic_head.loss(logits, labels, weights))
        if self.offset_head:
            true = [self.offset_head.targets(sheet, tiles) for sheet, tiles in sheets]
            losses["loss_offset"] = self.offset_head.loss(
                offsets, offsets.new_tensor(np.concatenate(true)), weights
            )
        return losses

    def predict(
        self, inputs: Sequence[Drawing], data_samples: Sequence[SpottingSample]
    ) -> Sequence[SpottingSample]:
        for drawing, sample in zip(inputs, data_samples):
            sample.pred_drawing = self.spot(drawing)
        return data_samples

    def spot(self, drawing: Drawing, progress: Callable[[int, int], None] | None = None) -> Drawing:
        """The drawing with predicted label, symbol and score. ``progress`` gets tiles done and in all."""
        sheet = self.place(drawing)
        found = self.grouper(sheet, *self.score(sheet, progress))
        return drawing.replace(
            classes=self.classes, label=found.label, symbol=found.symbol, score=found.score
        )

    def place(self, drawing: Drawing) -> Drawing:
        """In metres and, unless it is a crop, in a position that its geometry alone decides."""
        return self.prepare_sample.place(drawing)

    @torch.no_grad()
    def score(
        self, sheet: Drawing, progress: Callable[[int, int], None] | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each primitive's class probabilities and symbol centre (or box), pooled over its pieces."""
        if not self.tta:
            return self._score_once(sheet, progress)
        middle, views = np.reshape(sheet.extent, (2, 2)).mean(0), []
        for signs in _MIRRORS:
            shift = middle * (1 - signs)  # which leaves a crop's frame where it is
            scores, centres = self._score_once(sheet.transform(np.diag(signs), shift), progress)
            centres[:, :2] = centres[:, :2] * signs + shift
            views.append((scores, centres))
        scores, centres = (np.mean(each, 0) for each in zip(*views))
        return scores, centres

    def _score_once(
        self, sheet: Drawing, progress: Callable[[int, int], None] | None
    ) -> tuple[np.ndarray, np.ndarray]:
        scores = np.zeros((len(sheet), len(self.classes)), np.float32)
        centres = np.zeros((len(sheet), self._offset_width))
        trust = np.full((len(sheet), 1), 1e-30)
        windows = self.tiler.windows(sheet)
        for done, (window, rows) in enumerate(windows, 1):
            tile = self.tiler.tile(sheet, window, rows)
            with bf16_if_native(self._device, self.bf16):
                logits, offsets = self._forward(self._stack([tile]))
            weight = tile.trust[:, None]
            scores[tile.rows] += weight * logits.softmax(1).cpu().numpy()[tile.token]
            pointed = offsets.cpu().double().numpy()
            pointed[:, :2] += tile.origin + tile.positions
            centres[tile.rows] += weight * pointed[tile.token]
            trust[tile.rows] += weight
            if progress:
                progress(done, len(windows))
        scores /= trust
        return scores, centres / trust

    def _forward(self, batch: TileBatch) -> tuple[torch.Tensor, torch.Tensor]:
        tokens = self.transformer(self.tokeniser(batch).float(), batch)
        offsets = self.offset_head(tokens) if self.offset_head else torch.zeros_like(batch.positions)
        return self.semantic_head(tokens), offsets

    def _stack(self, tiles: Sequence[Tile]) -> TileBatch:
        return TileBatch.stack(tiles, self._device)

    @property
    def _device(self) -> torch.device:
        return next(self.parameters()).device

    @property
    def _offset_width(self) -> int:
        return self.offset_head.outputs if self.offset_head else 2
