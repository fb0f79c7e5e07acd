import math

import numpy as np
import pytest
import torch
from boundary_oracles import direct_gather, direct_patches, direct_slice, direct_unfold, random_field
from torch.testing import assert_close

from cadvision.apis.zoo import build_model, get_model
from cadvision.errors import CadvisionError
from cadvision.models.boundaries import BoundaryAttentionLoss, JunctionFitLoss
from cadvision.models.boundaries.boundary_attention import Iteration
from cadvision.models.boundaries.flax import read_flax_checkpoint
from cadvision.models.boundaries.paper_loss import pixel_importance
from cadvision.ops.junctions import RenderedPatches
from cadvision.ops.render import render
from cadvision.structures.junction_field import JunctionField, PatchGrid

MODELS = ["boundary_attention", "boundary_attention_lite"]


def test_the_papers_model_has_its_size():
    assert sum(weight.numel() for weight in build_model("boundary_attention").parameters()) == 207_129


@torch.no_grad()
def test_every_iteration_matches_the_authors_program(external_data):
    model = get_model("boundary_attention", external_data / "parity/boundary_attention.flax_checkpoint")
    expected = np.load(external_data / "parity/boundary_attention.npz")
    images = torch.from_numpy(expected["image"])[None]

    def check(name, ours, theirs):
        error = np.linalg.norm(ours[0].numpy() - theirs) / np.linalg.norm(theirs)
        assert error < (1e-3 if name in ("boundary", "wedge_colors") else 1e-4), name

    iterations = list(model.iterate(images))
    assert len(iterations) == 9
    for index, field in enumerate(iteration.field for iteration in iterations):
        colors = RenderedPatches(field, images).wedge_colors
        for name, ours in {
            "junctions": field.junctions,
            "wedge_colors": colors,
            **render(field, images),
        }.items():
            check(name, ours, expected[name][index])
        if index:
            check("windows", field.windows, expected["windows"][index - 1])
    check("hidden", iterations[0].hidden, expected["hidden_first"])
    check("hidden", iterations[-1].hidden, expected["hidden_last"])
    for name, ours in model(images, mode="tensor").items():
        check(name, ours, expected[name][-1])


@pytest.mark.parametrize("content", [b"", b"\x81\xa6params\x01", b"\x81\xa6params\x81\xa1a\xc7\x01\x01\x00"])
def test_a_damaged_flax_file_is_named(tmp_path, content):
    (tmp_path / "checkpoint_7").write_bytes(content)
    with pytest.raises(CadvisionError, match="checkpoint_7"):
        read_flax_checkpoint(tmp_path / "checkpoint_7")


@pytest.mark.parametrize("name", MODELS)
@torch.no_grad()
def test_a_flat_channel_stays_flat_in_a_valid_field(name):
    torch.manual_seed(0)
    images = torch.rand(2, 3, 20, 23)
    images[:, 1] = 0.5
    out = build_model(name).eval()(images, mode="tensor")
    assert_close(out["features"][:, 1], images[:, 1], atol=1e-3, rtol=0)
    assert out["junctions"][..., 2:5].sum(-1).numpy() == pytest.approx(math.tau)
    assert out["junctions"][..., :2].norm(dim=-1).numpy() == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("name", MODELS)
@torch.no_grad()
def test_a_given_range_replaces_the_images_own(name):
    torch.manual_seed(0)
    model, images = build_model(name).eval(), torch.rand(1, 3, 19, 19)
    own = model(images)["junctions"]
    assert_close(model(images, value_range=model.value_range(images))["junctions"], own)
    assert not torch.allclose(model(images, value_range=(-1.0, 2.0))["junctions"], own, atol=1e-3)


def test_padding_mirrors_even_an_image_smaller_than_the_margin():
    row = torch.tensor([[1.0, 2, 3]])
    assert build_model("boundary_attention").pad(row).tolist() == np.pad(row, 8, "symmetric").tolist()


def test_pixel_importance():
    alpha = pixel_importance(
        torch.full((2, 1, 8), 4.0), [torch.tensor([[7.0, 0], [30, 0]]), torch.zeros(0, 2)]
    )
    expected = math.exp(-0.5) * torch.tensor([[math.exp(-0.5) + 0.3, 1.3], [0.3, 0.3]])
    assert_close(alpha[:, 0, [0, 7]], expected)


def test_the_six_losses_match_their_definitions():
    (early, _), (field, images) = random_field(1, batch=1), random_field(0, batch=1)
    grid, corners = field.grid, [torch.tensor([[5.0, 6.0]])]
    clean, distance = images.flip(2), images[:, 0] * 9
    alpha = pixel_importance(distance, corners)[:, None]

    def terms(field):
        said = direct_patches(field)
        windows = said["windows"]
        color = torch.einsum("bhwcm,bhwmyx->bhwcyx", direct_gather(said, images, grid), said["supports"])
        d, boundary = said["distance"][:, :, :, None], said["boundary"][:, :, :, None]
        chi = 1 / (direct_unfold(distance[:, None], grid) + 1).sum((-1, -2), keepdim=True)
        weight = (
            chi * direct_unfold(alpha, grid) * (windows / windows.sum((-1, -2), keepdim=True))[:, :, :, None]
        )

        def sliced(values, target):
            return (alpha * (direct_slice(values, windows, 1) - target) ** 2).sum()

        def patch(values, target):
            return (weight * (values - direct_unfold(target, grid)) ** 2).sum()

        return {
            "loss_sliced_color": sliced(color, clean),
            "loss_sliced_distance": 1e-3 * sliced(d, distance),
            "loss_patch_color": patch(color, clean),
            "loss_patch_distance": 1e-3 * patch(d, distance[:, None]),
            "loss_boundary_consistency": 1e-2 * patch(boundary, direct_slice(boundary, windows, 1)),
            "loss_color_consistency": 20 * patch(color, direct_slice(color, windows, 1)),
        }

    iterations = [Iteration(None, one) for one in (field, early, field)]
    losses = BoundaryAttentionLoss()(iterations, images, clean, distance, corners)
    first, last = terms(early), terms(field)
    assert_close(losses, {name: first[name] + 3 * last[name] for name in last}, rtol=1e-5, atol=0)


def test_the_fit_loss_is_least_at_the_true_edge():
    grid, distance = PatchGrid(9, 1, (9,), 4, 0.7), (torch.arange(9.0) - 5).abs().expand(1, 9, 9)

    def losses(x):
        junctions = torch.tensor([0, 1, math.pi, math.pi, 0, (x - 4) / 4, 0]).view(1, 1, 1, 7)
        iteration = Iteration(torch.zeros(1, 1, 1, 4), JunctionField(junctions, None, grid, (4, 4)))
        return JunctionFitLoss()([iteration], None, torch.zeros(1, 3, 9, 9), distance, [])

    assert losses(5)["loss_patch"] < 1e-4 < losses(5.1)["loss_patch"]
    assert losses(5)["loss_sliced"] < min(losses(4.8)["loss_sliced"], losses(5.2)["loss_sliced"])


def test_autocast_leaves_the_rendering_exact():
    field, images = random_field(0, dtype=torch.float32)
    with torch.autocast("cpu", torch.bfloat16):
        maps = render(field, images)
    assert_close(maps, render(field, images), rtol=0, atol=0)
