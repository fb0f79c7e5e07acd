import pytest
import torch
from boundary_oracles import direct_attention
from hypothesis import given
from hypothesis import strategies as st
from torch.autograd import gradcheck
from torch.testing import assert_close

from cadvision.ops import neighborhood_attention as module
from cadvision.ops.neighborhood_attention import neighborhood_attention


def inputs(height, width, size):
    torch.manual_seed(0)
    shapes = [(2, height, width, 2, 3)] * 3 + [(size, size, 2, 3)] * 2
    return [torch.randn(shape, dtype=torch.float64, requires_grad=True) for shape in shapes]


@given(st.integers(1, 20), st.integers(1, 20), st.sampled_from([1, 5, 11]))
def test_values_and_gradients_match_the_direct_form(height, width, size):
    parts = inputs(height, width, size)
    fast, direct = neighborhood_attention(*parts), direct_attention(*parts)
    assert_close(fast, direct)
    assert_close(*(torch.autograd.grad(result.square().sum(), parts) for result in (fast, direct)))


@torch.no_grad()
def test_strips_join_up(monkeypatch: pytest.MonkeyPatch):
    monkeypatch.setattr(module, "STRIP_PRODUCTS", 1)
    parts = inputs(27, 10, 11)
    assert_close(neighborhood_attention(*parts), direct_attention(*parts))


def test_gradcheck():
    assert gradcheck(neighborhood_attention, inputs(9, 3, 5), fast_mode=True)
