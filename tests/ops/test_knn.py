import direct_spotting as direct
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from cadvision.models.spotting.transformer import NeighbourBlock
from cadvision.ops.knn import endpoint_knn, spaced_knn
from cadvision.ops.knn_attention import knn_attention

seeds = st.integers(0, 2**32 - 1)


@given(seeds, st.integers(1, 60), st.integers(1, 16), st.sampled_from([2, 5, 1000]))
def test_neighbours_are_exact_even_among_ties_and_duplicates(seed, count, k, grid):
    ends = np.random.default_rng(seed).integers(grid, size=(count, 2, 2)).astype(float)
    found, distances = endpoint_knn(ends, k), direct.endpoint_distances(ends)
    assert (found[:, count:] == -1).all()
    found = found[:, :count]
    assert found[:, 0].tolist() == list(range(count))
    assert all(len(set(row)) == len(row) for row in found.tolist())
    assert np.take_along_axis(distances, found, 1) == pytest.approx(np.sort(distances)[:, :k])


@given(seeds)
def test_file_order_and_line_direction_change_no_neighbour(seed):
    rng = np.random.default_rng(seed)
    ends = rng.integers(5, size=(50, 2, 2)).astype(float)
    order = rng.permutation(50)
    shape = np.sort(ends[..., 0] + 1j * ends[..., 1])
    assert (shape[endpoint_knn(ends, 8)][order] == shape[order][endpoint_knn(ends[order, ::-1], 8)]).all()


def test_copies_of_one_line_are_each_others_neighbours():
    found = endpoint_knn(np.tile([[0.0, 0], [1, 0]], (10_000, 1, 1)), 4)
    assert found[[0, 9999]].tolist() == [[0, 1, 2, 3], [9999, 0, 1, 2]]


def test_spaced_neighbours_see_out_of_a_crowd():
    points = np.vstack([np.random.default_rng(0).uniform(0, 0.4, (400, 2)), [[2, 0], [0, 3]]])
    assert spaced_knn(points, np.arange(402), 5, 0.5)[7].tolist() == [7, 399, 400, 401, -1]


def attention_inputs(count, k, dtype, width=4):
    generator = torch.Generator().manual_seed(count)
    hidden = 3 * width + 1
    shapes = [(count, 3, 2, width), (count, 2), (hidden, 2), (hidden,), (2 * width, hidden), (2 * width,)]
    qkv, positions, *encoding = (torch.randn(shape, generator=generator, dtype=dtype) for shape in shapes)
    neighbours = torch.randint(-1, count, (count, k), generator=generator)
    neighbours[:, 0] = torch.arange(count)
    return *qkv.unbind(1), neighbours, positions[:, None] - positions[neighbours], tuple(encoding)


@pytest.mark.parametrize(("count", "k", "width"), [(1, 4, 4), (9, 1, 4), (700, 16, 64)])
@pytest.mark.parametrize("encoded", [True, False])
@pytest.mark.parametrize("gradients", [True, False])
def test_attention_equals_its_direct_form(count, k, width, encoded, gradients):
    *inputs, encoding = attention_inputs(count, k, torch.float32, width)
    inputs.append(encoding if encoded else None)
    with torch.set_grad_enabled(gradients):
        torch.testing.assert_close(
            knn_attention(*inputs), direct.knn_attention(*inputs), atol=2e-4, rtol=1e-4
        )


def test_attention_gradients():
    *parts, neighbours, offsets, encoding = attention_inputs(6, 3, torch.float64)
    inputs = [tensor.clone().requires_grad_() for tensor in (*parts, *encoding)]
    assert torch.autograd.gradcheck(lambda *x: knn_attention(*x[:3], neighbours, offsets, x[3:]), inputs)


def test_a_block_gives_the_same_in_runs_as_at_once():
    torch.manual_seed(0)
    block, count = NeighbourBlock(96, 3, 2, 32), 5000
    inputs = torch.randn(count, 96), torch.randint(-1, count, (count, 4)), torch.randn(count, 2)
    inputs[1][:, 0] = torch.arange(count)
    at_once = block(*inputs)
    with torch.no_grad():
        torch.testing.assert_close(block(*inputs), at_once)


def test_a_block_matches_the_authors_code(external_data):
    saved = dict(np.load(external_data / "parity/knn_block.npz"))
    neighbours = endpoint_knn(saved["endpoints"].reshape(-1, 2, 2), 8)
    assert (np.sort(neighbours) == np.sort(saved["neighbours"])).all()
    block = NeighbourBlock(48, 6, 4, 48)
    block.load_state_dict({name: torch.tensor(value) for name, value in saved.items() if "." in name})
    output = block(*map(torch.tensor, (saved["input"], neighbours, saved["midpoints"])))
    torch.testing.assert_close(output, torch.tensor(saved["output"]), atol=1e-5, rtol=0)
