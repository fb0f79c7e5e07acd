"""A window of a drawing, as a spotting network sees it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch


@dataclass(frozen=True)
class Tile:
    """A window's picture and its T tokens. A token is the clipped piece of a primitive, or several merged.

    Lengths are metres, and coordinates count from the window's low corner.

    Attributes:
        image: H×W×C.
        origin: The window's low corner on the sheet.
        rows: The sheet's primitives that have a piece here.
        token: The token of each of those.
        trust: How far to believe this tile about each of those; greater for more length nearer the centre.
        leader: For each token, the sheet's primitive that stands for it.
        positions: T×2 midpoints.
        weights: T sums of log(1 + length / 0.1 m) over the token's pieces.
        samples: S×2 points where the picture's features are read.
        sample_token: S tokens that those points belong to.
        features: T×F measures of geometry; F is 0 for the paper's model.
        groups: T×3 layer, block instance and chain, each numbered from 0; -1 outside blocks.
        neighbours: One T×k array for each stage of the transformer.
    """

    image: np.ndarray
    origin: np.ndarray
    rows: np.ndarray
    token: np.ndarray
    trust: np.ndarray
    leader: np.ndarray
    positions: np.ndarray
    weights: np.ndarray
    samples: np.ndarray
    sample_token: np.ndarray
    features: np.ndarray
    groups: np.ndarray
    neighbours: Sequence[np.ndarray]


@dataclass(frozen=True)
class TileBatch:
    """Tiles as tensors: pictures padded to B×C×H×W, and tokens end to end with their indices shifted."""

    images: torch.Tensor
    positions: torch.Tensor
    weights: torch.Tensor
    samples: torch.Tensor
    sample_image: torch.Tensor
    sample_token: torch.Tensor
    features: torch.Tensor
    groups: torch.Tensor
    neighbours: Sequence[torch.Tensor]

    @classmethod
    def stack(cls, tiles: Sequence[Tile], device: torch.device) -> "TileBatch":
        def join(arrays: Sequence[np.ndarray]) -> torch.Tensor:
            joined = torch.from_numpy(np.concatenate(arrays))
            return joined.to(device, torch.float32 if joined.is_floating_point() else torch.int64)

        starts = np.cumsum([0, *(len(tile.leader) for tile in tiles)])

        def shifted(indices: Sequence[np.ndarray]) -> torch.Tensor:
            return join([np.where(index < 0, -1, index + start) for index, start in zip(indices, starts)])

        height, width, _ = np.max([tile.image.shape for tile in tiles], axis=0)
        padded = [
            np.pad(t.image, ((0, height - len(t.image)), (0, width - t.image.shape[1]), (0, 0)))
            for t in tiles
        ]
        return cls(
            images=join([image[None] for image in padded]).permute(0, 3, 1, 2),
            positions=join([tile.positions for tile in tiles]),
            weights=join([tile.weights for tile in tiles]),
            samples=join([tile.samples for tile in tiles]),
            sample_image=join([np.full(len(tile.samples), index) for index, tile in enumerate(tiles)]),
            sample_token=shifted([tile.sample_token for tile in tiles]),
            features=join([tile.features for tile in tiles]),
            groups=shifted([tile.groups for tile in tiles]),
            neighbours=[shifted(stage) for stage in zip(*(tile.neighbours for tile in tiles))],
        )
