import math
from dataclasses import replace

import pytest
import torch
from boundary_oracles import direct_gather, direct_patches, direct_render, random_field
from hypothesis import given
from hypothesis import strategies as st
from torch.autograd import gradcheck
from torch.testing import assert_close

from cadvision.ops import render as render_module
from cadvision.ops.field_tiles import tiled_field
from cadvision.ops.junctions import RenderedPatches, interpolate_junctions, turn_around
from cadvision.ops.patches import gather, paint, slice_mean
from cadvision.ops.render import render
from cadvision.structures.junction_field import JunctionField, PatchGrid

SMALL = PatchGrid(5, 2, (3, 5), 2, 0.7)
MAPS = ("features", "distance", "boundary")
seeds, grids = st.integers(0, 1000), st.sampled_from([PatchGrid(), SMALL, PatchGrid(9, 3, (3, 5, 9), 4, 0.5)])


@given(seeds, grids, st.integers(2, 5), st.integers(1, 3))
def test_patches_match_the_direct_form(seed, grid, wedges, scale):
    field, images = random_field(seed, wedges=wedges, grid=grid)
    patches = RenderedPatches(field, images, scale)
    for name, expected in direct_patches(field, scale).items():
        assert_close(getattr(patches, name).movedim((-2, -1), (1, 2)), expected, atol=1e-4, rtol=0)
    colors = direct_gather(direct_patches(field), images, grid)
    assert_close(patches.wedge_colors.movedim((-2, -1), (1, 2)), colors)


@given(seeds, grids, st.integers(1, 2), st.sampled_from([1, 700, 10**6]))
def test_rendering_in_blocks_matches_the_direct_form(seed, grid, scale, block):
    field, images = random_field(seed, 3, 5, grid=grid)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(render_module, "BLOCK_SAMPLES", block)
        maps = render(field, images, MAPS, MAPS, scale)
    assert_close(maps, direct_render(field, images, scale, variances=True), atol=1e-4, rtol=0)


def test_an_upright_edge_splits_its_patch():
    edge = torch.tensor([0, 1, math.pi, math.pi, 0, 0.25, 0]).view(1, 1, 1, 7)  # at x = 8 + 0.25 * 8
    image = (torch.arange(17) > 10).float().expand(1, 3, 17, 17).clone()
    image[..., 10] = 0.5
    maps = render(JunctionField(edge, None, PatchGrid(distance_unit=8), (8, 8)), image)
    assert_close(maps["distance"][0, 3], (torch.arange(17.0) - 10).abs(), atol=3e-3, rtol=0)
    assert_close(maps["features"], image, atol=0.05, rtol=0)


@pytest.mark.parametrize("grid", [SMALL, replace(SMALL, stride=1, boundary_width=None)])
def test_gradients_of_rendering(grid):
    field, images = random_field(0, 2, 2, grid=grid, batch=1)

    def maps(junctions, windows, images):
        return tuple(
            render(replace(field, junctions=junctions, windows=windows), images, MAPS, MAPS).values()
        )

    inputs = [x.requires_grad_() for x in (field.junctions, field.windows, images)]
    assert gradcheck(maps, inputs, atol=1e-4, fast_mode=True)


def test_gradients_of_gather_and_slice():
    torch.manual_seed(0)
    weights, patches = (torch.rand(1, n, 3, 3, 2, 2, dtype=torch.float64, requires_grad=True) for n in (2, 3))
    assert gradcheck(lambda w, p: slice_mean(paint(w, gather(w, p)), w[:, :1], 2), (weights, patches))


def test_gradients_are_finite_with_the_vertex_on_a_pixel():
    junctions = torch.tensor([1.0, 0, 2, 2, math.tau - 4, 0, 0]).view(1, 1, 1, 7).requires_grad_()
    maps = render(JunctionField(junctions, None, PatchGrid(), (8, 8)), torch.rand(1, 3, 17, 17))
    sum(values.sum() for values in maps.values()).backward()
    assert junctions.grad.isfinite().all()


@given(seeds, grids)
def test_a_turned_field_draws_the_turned_picture(seed, grid):
    field, images = random_field(seed, grid=grid)
    turned = {name: values.flip(-2, -1) for name, values in render(field, images).items()}
    assert_close(render(turn_around(field), images.flip(2, 3)), turned, atol=1e-5, rtol=0)


def test_interpolation_turns_the_short_way_and_stays_a_junction():
    start = torch.tensor([math.cos(3), math.sin(3), 1, 2, math.tau - 3, 0, 0])
    end = torch.tensor([math.cos(-3), math.sin(-3), 3, 2, math.tau - 5, 1, -1])
    between = interpolate_junctions(start, end, torch.tensor([[0], [0.5], [1]]))
    assert_close(between, torch.stack([start, torch.tensor([-1, 0, 2, 2, math.tau - 4, 0.5, -0.5]), end]))


@given(st.integers(1, 40), st.integers(1, 40), st.sampled_from([4, 10, 200]))
def test_tiles_give_the_field_of_the_whole_image(height, width, size):
    def estimate(images):  # each patch reports a mean over itself and the two patches to every side
        means = torch.nn.functional.avg_pool2d(images, SMALL.size, SMALL.stride)
        means = torch.nn.functional.avg_pool2d(means, 5, 1, 2) if min(means.shape[2:]) > 4 else means
        return JunctionField(means.movedim(1, -1), means.movedim(1, -1) * 2, SMALL, (2, 2))

    _, images = random_field(0, height + 4, width + 4, grid=SMALL)
    tiled, whole = tiled_field(estimate, images, SMALL, size, margin=8, period=4), estimate(images)
    assert_close((tiled.junctions, tiled.windows), (whole.junctions, whole.windows))
