"""The junction head and the boundary attention block. Hidden states are B×h×w×C."""

import math
from typing import cast

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from cadvision.models.layers import Linear
from cadvision.ops.neighborhood_attention import neighborhood_attention

CACHED_PLACES = 8192  # how many go through the MLP at once, so that its activations stay in the cache


def layer_norm(channels: int) -> nn.LayerNorm:
    return nn.LayerNorm(channels, eps=1e-6)


class JunctionHead(nn.Linear):
    """Hidden state → (cos θ, sin θ, ω…, u, v)."""

    def __init__(self, channels: int, num_wedges: int) -> None:
        super().__init__(channels, num_wedges + 4)

    def forward(self, hidden: Tensor) -> Tensor:
        with torch.autocast(hidden.device.type, enabled=False):  # bf16 is too coarse for sub-pixel geometry
            raw = super().forward(hidden.to(self.weight.dtype)).movedim(-1, 0).contiguous()
            direction, wedges = raw[:2].tanh(), raw[2:-2].sigmoid()
            direction = direction * (direction.square().sum(0) + 1e-12).rsqrt()
            return torch.cat([direction, wedges * (math.tau / wedges.sum(0)), raw[-2:]]).movedim(0, -1)


class AttentionLayer(nn.Module):
    """Cross-attention to the neighbourhood's context, then an MLP, each followed by a norm."""

    def __init__(
        self, channels: int, context_channels: int, heads: int, mlp_channels: int, dropout: float
    ) -> None:
        super().__init__()
        self.heads = heads
        self.query = Linear(channels, channels)
        self.key = Linear(context_channels, channels)
        self.value = Linear(context_channels, channels)
        self.out = Linear(channels, channels)
        self.attention_norm = layer_norm(channels)
        self.mlp = nn.Sequential(
            Linear(channels, mlp_channels),
            nn.ReLU(inplace=True),
            nn.Dropout(dropout),
            Linear(mlp_channels, channels),
        )
        self.mlp_norm = layer_norm(channels)

    def forward(self, x: Tensor, context: Tensor, position: Tensor) -> Tensor:
        # W(context + position) = W context + W position, so nothing is projected once for each neighbour.
        parts = [self.query(x), self.key(context), self.value(context)]
        parts += [F.linear(position, self.key.weight), F.linear(position, self.value.weight)]
        mixed = neighborhood_attention(*(part.unflatten(-1, (self.heads, -1)) for part in parts))
        rows = x.shape[1] if torch.is_grad_enabled() else max(CACHED_PLACES // x.shape[2], 1)
        return torch.cat([self._update(*strip) for strip in zip(x.split(rows, 1), mixed.split(rows, 1))], 1)

    def _update(self, x: Tensor, mixed: Tensor) -> Tensor:
        x = self.attention_norm(x + self.out(mixed.flatten(-2)))
        return self.mlp_norm(x + self.mlp(x))


class BoundaryAttentionBlock(nn.Module):
    """The weights of one block. A call is one iteration."""

    def __init__(
        self,
        channels: int,
        num_wedges: int,
        num_windows: int,
        token_channels: int = 8,
        neighborhood: int = 11,
        heads: int = 4,
        layers: int = 2,
        mlp_channels: int = 128,
        dropout: float = 0.1,
    ) -> None:
        super().__init__()
        width, context_channels = channels + token_channels, channels + 7
        self.skip = Linear(channels, channels)
        self.norm = layer_norm(channels)
        self.window_token = nn.Parameter(torch.randn(token_channels) * 0.1)
        self.position = nn.Parameter(_waves(neighborhood, context_channels))
        self.layers = nn.ModuleList(
            AttentionLayer(width, context_channels, heads, mlp_channels, dropout) for _ in range(layers)
        )
        self.window_head = Linear(token_channels, num_windows)
        self.head = JunctionHead(channels, num_wedges)
        self._aim_heads()

    @torch.no_grad()
    def _aim_heads(self) -> None:
        """Start each head as a blur to one side, so that differences between heads are image gradients."""
        readouts, blurs = [], []
        steps = torch.arange(len(self.position)) - len(self.position) // 2
        offsets = (steps + 1j * steps[:, None]).flatten() / steps[-1]
        for index, layer in enumerate(cast(list[AttentionLayer], self.layers)):
            layer.query.weight *= 0.3
            layer.query.bias.normal_(std=0.7)
            keys = (layer.query.bias[:, None] * layer.key.weight).unflatten(0, (layer.heads, -1))
            readouts.append(keys.sum(1) / keys.shape[1] ** 0.5)
            turns = (torch.arange(layer.heads) + index / len(self.layers)) / layer.heads
            centers = torch.exp(1j * math.tau * turns) * 0.5 / (1 + index)
            blurs.append(-2 * (1 + index) * (offsets[:, None] - centers).abs().square())
            for projection in (layer.value, layer.out):
                nn.init.orthogonal_(projection.weight)
        readout, logits, position = (
            torch.cat(readouts),
            torch.cat(blurs, 1),
            self.position.view(len(offsets), -1),
        )
        position += (logits - logits.mean(0) - position @ readout.T) @ readout.pinverse().T

    def forward(self, hidden: Tensor, skip: Tensor, smooth: Tensor, raw: Tensor) -> tuple[Tensor, Tensor]:
        """The new hidden state and window shares, given the smoothed and raw colours at the patch centres."""
        hidden = self.norm(hidden + self.skip(skip))
        colors = torch.cat([smooth, smooth[..., :1], raw], -1)  # the release repeats the first channel
        context = torch.cat([hidden, colors.to(hidden.dtype)], -1)
        x = torch.cat([hidden, self.window_token.to(hidden.dtype).expand(*hidden.shape[:-1], -1)], -1)
        for layer in self.layers:
            x = layer(x, context, self.position)
        hidden, token = x.split([hidden.shape[-1], len(self.window_token)], -1)
        return hidden, self.window_head(token).to(raw.dtype).softmax(-1)


def _waves(size: int, channels: int) -> Tensor:
    """Slow random waves. They make attention smooth over the neighbourhood from the first step on."""
    steps = torch.linspace(-1, 1, size)[:, None]
    down, across = torch.randn(2, channels) * 1.5
    return torch.sin((steps * down)[:, None] + steps * across + torch.rand(channels) * math.tau)
