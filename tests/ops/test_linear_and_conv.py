import copy

import pytest
import torch
import torch.nn.functional as F
from torch import nn
from torch.testing import assert_close

from cadvision.ops.conv import conv_norm
from cadvision.ops.linear import grouped_linear, linear


def tensors(*shapes):
    torch.manual_seed(0)
    return [torch.randn(shape, requires_grad=True) for shape in shapes]


def assert_same_values_and_gradients(fast, plain, inputs):
    results = fast(*inputs), plain(*inputs)
    assert_close(*results, atol=1e-4, rtol=1e-4)
    assert_close(*(torch.autograd.grad(out.square().mean(), inputs) for out in results), atol=1e-5, rtol=1e-3)
    with torch.no_grad():
        assert_close(fast(*inputs), results[1], atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("rows", [3, 1500])
def test_linear_equals_the_plain_one(rows):
    assert_same_values_and_gradients(
        lambda x, *layer: linear(x[..., ::2], *layer),
        lambda x, *layer: F.linear(x[..., ::2], *layer),
        tensors((2, rows, 192), (128, 96), (128,)),
    )


@pytest.mark.parametrize("rows", [3, 3000])
def test_each_group_has_its_own_rows_of_the_weight(rows):
    def plain(x, weight, bias):
        return torch.stack(list(map(F.linear, x.unbind(1), weight.chunk(3), bias.chunk(3))), 1)

    assert_same_values_and_gradients(grouped_linear, plain, tensors((rows, 3, 80), (96, 80), (96,)))


@pytest.mark.parametrize("layout", [{}, dict(stride=2), dict(padding=1), dict(groups=4)])
@torch.no_grad()
def test_a_folded_pointwise_convolution_equals_the_plain_one(layout):
    (x,), conv, norm = tensors((1, 16, 40, 41)), nn.Conv2d(16, 8, 1, bias=False, **layout), nn.BatchNorm2d(8)
    assert_close(conv_norm(x, conv, norm.eval()), norm(conv(x)).relu())


@pytest.mark.parametrize(
    "change",
    [
        lambda conv, norm: conv.weight.data.copy_(conv.weight.flip(-1)),
        lambda conv, norm: conv.weight.data[5, 7, 1, 1].add_(0.01),
        lambda conv, norm: norm.running_mean.data.add_(1),
        lambda conv, norm: norm.weight.data.mul_(2),
        lambda conv, norm: conv.load_state_dict(nn.Conv2d(72, 72, 3, bias=False).state_dict()),
    ],
)
@torch.no_grad()
def test_a_folded_norm_follows_every_change_to_the_weights(change):
    x, residual = tensors((1, 72, 41, 42), (1, 72, 41, 42))
    conv, norm = nn.Conv2d(72, 72, 3, padding=1, bias=False), nn.BatchNorm2d(72).eval()
    for _ in range(2):
        expected = (norm(conv(x)) + residual).relu()
        assert_close(conv_norm(x, conv, norm, residual=residual), expected, atol=1e-4, rtol=0)
        change(conv, norm)
    assert copy.deepcopy(conv).state_dict().keys() == {"weight"}


@pytest.mark.parametrize(
    ("conv", "norm"),
    [
        (dict(bias=True), nn.BatchNorm2d(4)),
        (dict(bias=False, padding_mode="reflect"), nn.BatchNorm2d(4)),
        (dict(bias=False), nn.BatchNorm2d(4, affine=False)),
        (dict(bias=False), nn.BatchNorm2d(4, track_running_stats=False)),
        (dict(bias=False), nn.GroupNorm(2, 4)),
    ],
)
@torch.no_grad()
def test_other_modules_are_called_and_not_folded(conv, norm):
    (x,), conv = tensors((1, 4, 9, 9)), nn.Conv2d(4, 4, 3, padding=1, **conv)
    assert_close(conv_norm(x, conv, norm.eval()), norm(conv(x)).relu())


@torch.no_grad()
def test_a_hook_sees_and_keeps_the_norms_own_output():
    (x,), conv, norm, seen = (
        tensors((1, 4, 9, 9)),
        nn.Conv2d(4, 4, 1, bias=False),
        nn.BatchNorm2d(4).eval(),
        [],
    )
    expected = norm(conv(x))
    norm.register_forward_hook(lambda module, inputs, output: seen.append(output))
    conv_norm(x, conv, norm, residual=x)
    assert_close(seen, [expected])


@torch.no_grad()
def test_a_strided_bias():
    x, weight, bias = tensors((3000, 96), (128, 96), (256,))
    assert_close(linear(x, weight, bias[::2]), F.linear(x, weight, bias[::2]), atol=1e-4, rtol=1e-4)
