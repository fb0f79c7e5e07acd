import zlib

import numpy as np
import pytest
import torch
from safetensors.torch import save_file
from torch import nn

from cadvision.errors import CadvisionError
from cadvision.models.backbones import HRNet, ResNet


# timm's counts, less its classification heads.
@pytest.mark.parametrize(("depth", "parameters"), [(18, 11_176_512), (34, 21_284_672), (50, 23_508_032)])
def test_resnets_have_their_published_sizes(depth, parameters):
    with torch.device("meta"):
        assert sum(weight.numel() for weight in ResNet(depth).parameters()) == parameters


@pytest.mark.parametrize("build", [lambda: HRNet(4), lambda: ResNet(18), lambda: ResNet(50)])
def test_folding_batch_norm_changes_nothing_at_any_size(build):
    torch.manual_seed(0)
    backbone, images = build().eval(), torch.randn(2, 3, 45, 70)
    for norm in backbone.modules():
        if isinstance(norm, nn.BatchNorm2d):
            for values in (norm.weight, norm.running_var):
                nn.init.uniform_(values, 0.5, 1.5)
            for values in (norm.bias, norm.running_mean):
                nn.init.normal_(values, std=0.1)
    direct = backbone(images)
    with torch.no_grad():
        folded = backbone(images)
    for fast, slow, channels, stride in zip(
        folded, direct, backbone.out_channels, backbone.out_strides, strict=True
    ):
        assert fast.shape == (2, channels, -(-45 // stride), -(-70 // stride))
        torch.testing.assert_close(fast, slow, rtol=0, atol=1e-4 * slow.max().item())


# Of each map of timm 1.1.0's resnet18, resnet50 and hrnet_w18, filled and fed as below: the mean, the
# standard deviation, and the mean over channels at one place.
TIMM_FIGURES = [
    (
        lambda: ResNet(18),
        [
            [1.1075, 0.75263, 1.1094],
            [0.49468, 0.63309, 0.52761],
            [0.29914, 0.38033, 0.30907],
            [0.20399, 0.24819, 0.22986],
        ],
    ),
    (
        lambda: ResNet(50),
        [
            [0.40559, 0.50857, 0.4033],
            [0.2646, 0.30434, 0.27019],
            [0.25441, 0.2539, 0.25551],
            [0.18789, 0.20674, 0.19091],
        ],
    ),
    (
        lambda: HRNet(18),
        [
            [11.634, 13.583, 8.3711],
            [15.134, 15.122, 12.738],
            [10.185, 12.723, 11.618],
            [5.6701, 6.6525, 7.1118],
        ],
    ),
]


@pytest.mark.parametrize(("build", "figures"), TIMM_FIGURES)
@torch.no_grad()
def test_the_maps_are_timms(build, figures):
    backbone = build().eval()
    for key, value in backbone.state_dict().items():
        if value.is_floating_point():
            noise = np.random.RandomState(zlib.crc32(key.encode())).standard_normal(value.shape)
            middle = {"weight": 0.7, "running_var": 1}.get(key.rpartition(".")[2], 0)
            filled = noise / value[0].numel() ** 0.5 if value.ndim == 4 else middle + 0.1 * noise
            value.copy_(torch.from_numpy(filled))
    maps = backbone(torch.from_numpy(np.random.RandomState(0).standard_normal((1, 3, 64, 96))).float())
    found = [[x.mean(), x.std(), x[0, :, 1, -1].mean()] for x in maps]
    torch.testing.assert_close(torch.tensor(found), torch.tensor(figures), rtol=1e-4, atol=0)


@torch.no_grad()
def test_a_backbone_can_be_exported():
    backbone, images = ResNet(18).eval(), torch.randn(1, 3, 160, 160)
    exported = torch.export.export(backbone, (images,)).module()
    torch.testing.assert_close(exported(images), backbone(images), atol=1e-4, rtol=1e-4)


def test_pretrained_weights_load_whole_and_leave_the_head_behind(tmp_path):
    weights = {key: value.contiguous() for key, value in HRNet(4).state_dict().items()}
    save_file({**weights, "classifier.weight": torch.ones(3)}, tmp_path / "model.safetensors")
    backbone = HRNet(4, pretrained=str(tmp_path / "model.safetensors"))
    backbone.init_weights()
    torch.testing.assert_close(dict(backbone.state_dict()), weights, rtol=0, atol=0)
    with pytest.raises(CadvisionError, match="another shape"):
        HRNet(6, pretrained=str(tmp_path / "model.safetensors")).init_weights()


def test_weights_out_of_reach_name_the_ways_on(monkeypatch):
    def offline(*args):
        raise ConnectionError

    monkeypatch.setattr("huggingface_hub.hf_hub_download", offline)
    with pytest.raises(CadvisionError, match="--from-scratch"):
        ResNet(18, pretrained="timm/resnet18.a1_in1k").init_weights()
