"""The boundary ops as the paper writes them. Patches are B×h×w×…×P×P here."""

import math

import torch
import torch.nn.functional as F

from cadvision.structures.junction_field import JunctionField, PatchGrid


def random_field(seed, height=3, width=4, wedges=3, grid=None, batch=2, dtype=torch.float64):
    grid = grid or PatchGrid()
    generator = torch.Generator().manual_seed(seed)

    def rand(channels):
        return torch.rand(batch, height, width, channels, generator=generator, dtype=dtype)

    theta, angles = rand(1) * math.tau, rand(wedges) + 0.05
    angles = angles / angles.sum(-1, keepdim=True) * math.tau
    junctions = torch.cat([theta.cos(), theta.sin(), angles, rand(2) * 3 - 1.5], -1)
    windows = (rand(len(grid.window_sizes)) * 3).softmax(-1)
    field = JunctionField(junctions, windows, grid, (grid.radius, grid.radius))
    size = (batch, 3, grid.span(height), grid.span(width))
    return field, torch.rand(size, generator=generator, dtype=dtype)


def direct_patches(field, scale=1):
    grid, junctions = field.grid, field.junctions[..., None, None]
    pixels = (torch.arange(grid.size * scale, dtype=junctions.dtype) + 0.5) / scale - 0.5 - grid.radius
    y, x = torch.meshgrid(pixels, pixels, indexing="ij")
    dx, dy = x / grid.radius - junctions[:, :, :, -2:-1], y / grid.radius - junctions[:, :, :, -1:]
    r, omega = torch.hypot(dx, dy), junctions[:, :, :, 2:-2]
    b = torch.atan2(junctions[:, :, :, 1:2], junctions[:, :, :, :1]) + omega.cumsum(3) - omega
    c = b + omega / 2
    s = 0.5 + torch.atan((dx * c.cos() + dy * c.sin() - r * (omega / 2).cos()) / 1e-4) / math.pi
    along, across = dx * b.cos() + dy * b.sin(), (dy * b.cos() - dx * b.sin()).abs()
    distance = grid.distance_unit * torch.where(along > 0, across, r).amin(3)
    if grid.boundary_width is None:
        boundary = (1 / (1 + ((along - r) * r / 1e-3) ** 2)).amax(3)
    else:
        boundary = 1 / (1 + (distance / grid.boundary_width) ** 2)
    boxes = torch.stack([(x.abs() < size / 2) & (y.abs() < size / 2) for size in grid.window_sizes])
    windows = (field.windows[..., None, None] * boxes).mean(3)
    return {
        "supports": s / s.sum(3, keepdim=True),
        "distance": distance,
        "boundary": boundary,
        "windows": windows,
    }


def direct_unfold(images, grid):
    return images.unfold(2, grid.size, grid.stride).unfold(3, grid.size, grid.stride).movedim(1, 3)


def direct_gather(patches, images, grid):
    weights = patches["windows"][:, :, :, None] * patches["supports"]
    totals = torch.einsum("bhwmyx,bhwcyx->bhwcm", weights, direct_unfold(images, grid))
    return totals / (weights.sum((-1, -2))[:, :, :, None] + 1e-10)


def direct_slice(values, windows, stride):
    """B×h×w×C×P×P → B×C×H×W."""
    batch, height, width, _, size, _ = values.shape
    shape = ((height - 1) * stride + size, (width - 1) * stride + size)

    def fold(x):
        return F.fold(x.reshape(batch, height * width, -1).mT, shape, size, stride=stride)

    return fold(values * windows[:, :, :, None]) / (fold(windows) + 1e-5)


def direct_render(field, images, scale=1, variances=False):
    patches, stride = direct_patches(field, scale), field.stride * scale
    colors = direct_gather(patches if scale == 1 else direct_patches(field), images, field.grid)
    values = {
        "features": torch.einsum("bhwcm,bhwmyx->bhwcyx", colors, patches["supports"]),
        "distance": patches["distance"][:, :, :, None],
        "boundary": patches["boundary"][:, :, :, None],
    }
    maps = {name: direct_slice(value, patches["windows"], stride) for name, value in values.items()}
    if variances:
        fine = PatchGrid(field.grid.size * scale, stride)
        for name, value in values.items():
            squares = (value - direct_unfold(maps[name], fine)) ** 2
            maps[f"{name}_variance"] = direct_slice(squares, patches["windows"], stride)
    return {name: value.squeeze(1) for name, value in maps.items()}


def direct_attention(query, key, value, key_position, value_position):
    size = len(key_position)

    def neighbors(x):
        padded = F.pad(x, (0, 0, 0, 0, *[size // 2] * 4))
        return padded.unfold(1, size, 1).unfold(2, size, 1).flatten(-2)

    keys = neighbors(key) + key_position.flatten(0, 1).movedim(0, -1)
    values = neighbors(value) + value_position.flatten(0, 1).movedim(0, -1)
    logits = torch.einsum("byxhd,byxhdk->byxhk", query, keys) / query.shape[-1] ** 0.5
    inside = neighbors(torch.ones_like(key[..., :1]))[..., 0, :] > 0
    return torch.einsum("byxhk,byxhdk->byxhd", logits.masked_fill(~inside, -math.inf).softmax(-1), values)
