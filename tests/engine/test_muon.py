import pytest
import torch

from cadvision.engine.muon import MuonAdamW, orthogonalize


def test_it_fits_a_linear_map_and_its_bias():
    torch.manual_seed(0)
    true, layer, x = torch.nn.Linear(16, 16), torch.nn.Linear(16, 16), torch.randn(200, 16)
    optimiser = MuonAdamW(layer.parameters(), lr=0.05)
    for step in range(200):
        optimiser.param_groups[0]["lr"] = 0.05 * (1 - step / 200)
        optimiser.zero_grad()
        (layer(x) - true(x).detach()).square().mean().backward()
        optimiser.step()
    torch.testing.assert_close(layer.state_dict(), true.state_dict(), atol=0.01, rtol=0)


@pytest.mark.parametrize("shape", [(16, 40), (40, 16)])
def test_orthogonalizing_evens_out_singular_values(shape):
    torch.manual_seed(0)
    matrix = torch.randn(shape) * torch.logspace(0, 1, shape[1])
    assert torch.linalg.svdvals(orthogonalize(matrix)).numpy() == pytest.approx(0.95, abs=0.3)


@pytest.mark.parametrize("shape", [(5,), (3, 40)])
def test_vectors_and_thin_matrices_follow_adamw(shape):
    torch.manual_seed(0)
    ours = torch.randn(shape, requires_grad=True)
    theirs = ours.detach().clone().requires_grad_()
    settings = dict(lr=0.1, weight_decay=0.3, betas=(0.9, 0.99))
    optimisers = MuonAdamW([ours], **settings), torch.optim.AdamW([theirs], **settings)
    for _ in range(5):
        ours.grad = theirs.grad = torch.randn(shape)
        for optimiser in optimisers:
            optimiser.step()
    torch.testing.assert_close(ours, theirs)
