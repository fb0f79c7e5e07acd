"""ViT blocks in which a primitive attends to its neighbours only."""

from collections.abc import Sequence
from typing import Any

import torch
from mmengine.model import BaseModule
from torch import Tensor, nn

from cadvision.errors import UsageError
from cadvision.models.layers import Linear, Mlp, pool
from cadvision.models.pretrained import load_vit
from cadvision.ops.knn_attention import knn_attention
from cadvision.registry import MODELS
from cadvision.structures.tile import TileBatch

_RUN_ELEMENTS = 400_000  # about 1,000 tokens of ViT-S


class NeighbourAttention(nn.Module):
    """``position`` is the paper's graphic-entity position encoding; a width of 0 leaves it out."""

    def __init__(self, width: int, heads: int, position_width: int) -> None:
        super().__init__()
        self.heads = heads
        self.qkv, self.proj = Linear(width, 3 * width), Linear(width, width)
        self.position = nn.ModuleDict()
        if position_width:
            self.position.update(dict(fc1=nn.Linear(2, position_width), fc2=nn.Linear(position_width, width)))

    def forward(
        self, query: Tensor, key: Tensor, value: Tensor, neighbours: Tensor, offsets: Tensor
    ) -> Tensor:
        """Takes the parts of ``qkv``'s output: queries for a run of tokens, and keys and values for all."""
        encoding: Any = tuple(self.position.parameters()) or None
        return self.proj(knn_attention(query, key, value, neighbours, offsets, encoding))


class NeighbourBlock(nn.Module):
    """A pre-norm ViT block, under timm's parameter names."""

    def __init__(self, width: int, heads: int, mlp_ratio: float, position_width: int) -> None:
        super().__init__()
        self.norm1, self.norm2 = nn.LayerNorm(width, eps=1e-6), nn.LayerNorm(width, eps=1e-6)
        self.attn = NeighbourAttention(width, heads, position_width)
        self.mlp = Mlp(width, int(width * mlp_ratio), width)

    def forward(self, x: Tensor, neighbours: Tensor, positions: Tensor) -> Tensor:
        # Tokens go in runs that stay in the cache, unless each run's backward pass would touch every key.
        in_runs = x.is_cpu and not torch.is_grad_enabled() and not torch.compiler.is_compiling()
        count = -(-x.numel() // _RUN_ELEMENTS) if in_runs else 1
        runs, offsets = x.chunk(count), positions[:, None] - positions[neighbours]
        qkv = [self.attn.qkv(self.norm1(run)).unflatten(1, (3, self.attn.heads, -1)) for run in runs]
        queries, keys, values = zip(*(part.unbind(1) for part in qkv))
        key, value, outputs = torch.cat(keys), torch.cat(values), []
        for run, query, *near in zip(runs, queries, neighbours.chunk(count), offsets.chunk(count)):
            run = run + self.attn(query, key, value, *near)
            outputs.append(run + self.mlp(self.norm2(run)))
        return torch.cat(outputs)


class GroupPooling(nn.Module):
    """Tells each token what its layer, its block instance and its chain hold on average."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.summaries = nn.ModuleList(Mlp(width, width, width) for _ in range(3))
        self.gate = Linear(width, 3)

    def forward(self, x: Tensor, batch: TileBatch) -> Tensor:
        normed = self.norm(x)
        gates = self.gate(normed).float().sigmoid() * (batch.groups >= 0)
        for summary, group, gate in zip(self.summaries, batch.groups.T, gates.T):
            keys, group = torch.unique(group, return_inverse=True)
            pooled = pool(normed, group, batch.weights + 1e-3, keys.shape[0])
            x = x + gate[:, None] * summary(pooled).float().index_select(0, group)
        return x


@MODELS.register_module()
class KnnTransformer(BaseModule):
    """Stages of blocks, each stage with its own neighbours from the tiler. The defaults are ViT-S.

    Args:
        depths: Blocks in each stage.
        position_width: Hidden width of the position encoding: ``width`` if None, and off if 0.
        position_unit: The metres that count as 1 in it. The paper scales a 14 m tile to [-1, 1].
        fusion: Whether to return the mean of the stages' outputs, or the last one alone.
        pool_after: The stages that are followed by pooling over layers, block instances and chains.
        pretrained: A ViT or DINOv2 to start the blocks from: a Hugging Face name or a safetensors file.
        final_norm: Whether to end with the ViT's last layer norm, as the authors' code does.
    """

    def __init__(
        self,
        width: int = 384,
        heads: int = 6,
        depths: Sequence[int] = (2, 2, 6, 2),
        mlp_ratio: float = 4.0,
        position_width: int | None = None,
        position_unit: float = 7.0,
        fusion: bool = True,
        pool_after: Sequence[int] = (),
        pretrained: str | None = None,
        final_norm: bool = False,
        init_cfg: dict | None = None,
    ) -> None:
        super().__init__(init_cfg)
        self.pretrained = pretrained
        self.width, self.depths, self.position_unit, self.fusion = width, depths, position_unit, fusion
        position_width = width if position_width is None else position_width
        self.blocks = nn.ModuleList(
            NeighbourBlock(width, heads, mlp_ratio, position_width) for _ in range(sum(depths))
        )
        self.pooling = nn.ModuleDict({str(stage): GroupPooling(width) for stage in pool_after})
        self.norm = nn.LayerNorm(width, eps=1e-6) if final_norm else None

    def init_weights(self) -> None:
        super().init_weights()
        if self.pretrained:
            load_vit(self.blocks, self.norm, self.pretrained)

    def forward(self, x: Tensor, batch: TileBatch) -> Tensor:
        if len(batch.neighbours) != len(self.depths):
            raise UsageError(
                f"{len(self.depths)} stages, but the tiler has neighbours for {len(batch.neighbours)}"
            )
        positions, blocks, outputs = batch.positions / self.position_unit, iter(self.blocks), []
        for stage, (depth, neighbours) in enumerate(zip(self.depths, batch.neighbours)):
            for _ in range(depth):
                x = next(blocks)(x, neighbours, positions)
            if str(stage) in self.pooling:
                x = self.pooling[str(stage)](x, batch)
            outputs.append(x)
        x = sum(outputs[1:], outputs[0]) / len(outputs) if self.fusion else x
        return self.norm(x) if self.norm else x
