import sys

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from safetensors.torch import save_file
from torch import nn
from torch.testing import assert_close

from cadvision.apis.zoo import build_model, load_config
from cadvision.errors import CadvisionError, UsageError
from cadvision.models.backbones import HRNet, HuggingFaceBackbone, ResNet, TIMMBackbone, UNet
from cadvision.models.backbones.extractor import FeatureExtractor
from cadvision.models.spotting import KnnTransformer
from cadvision.structures.crop import Crop

DRAWING = Crop.from_lines(
    np.random.default_rng(0).uniform(0, 1.5, (9, 2, 2)), metres_per_unit=1.0, frame=(0, 0, 1.5, 1.5)
)
SMALL_UNET = dict(type="UNet", in_channels=4, widths=[4, 8, 8], depths=[1, 0, 0])


@pytest.mark.parametrize(("size", "stride"), [(3, 1), (7, 4), (14, 14), (16, 16), (1, 128)])
def test_strides_are_measured_however_the_backbone_pads(size, stride):
    measured = FeatureExtractor(nn.Conv2d(3, 5, size, stride), None, offered=6)
    assert (measured.in_channels, measured.channels, measured.strides) == (3, [5], [stride])


def test_the_trial_changes_no_statistic_and_a_neck_is_measured_too():
    measured = FeatureExtractor(SMALL_UNET, dict(type="FPN", out_channels=7), offered=4)
    assert (measured.channels, measured.strides) == ([7, 7, 7], [2, 4, 8])
    assert measured.backbone.training and measured.backbone.down[0].norm.num_batches_tracked == 0


def declaring(strides):
    backbone = nn.Conv2d(3, 2, 4, 4)
    backbone.out_strides = strides
    return backbone


@pytest.mark.parametrize(
    ("backbone", "message"),
    [
        (declaring([8]), r"out_strides=\[8\], but its maps have the strides \[4\]"),
        (nn.AdaptiveAvgPool2d(1), "not tokens or pooled"),
        (nn.Flatten(2), "not tokens or pooled"),
        (nn.Linear(224, 2), "must take any size"),
    ],
)
def test_a_backbone_that_would_mislead_is_refused(backbone, message):
    with pytest.raises(UsageError, match=message):
        FeatureExtractor(backbone, None, offered=3)


@pytest.mark.parametrize("backbone", [dict(type="ResNet", depth=18), SMALL_UNET])
@pytest.mark.parametrize("name", ["cadtransformer_lite", "cadtransformer_hrnet", "boundary_attention_lite"])
def test_any_backbone_reaches_the_output_of_any_config(name, backbone):
    cfg = load_config(name)
    cfg.model["encoder" if "boundary" in name else "backbone"] = backbone
    if "boundary" in name:
        model = build_model(cfg).eval()
        output = model(torch.rand(1, 3, 37, 45))["distance"]
    else:
        cfg.model.transformer.update(width=24, depths=[1] * len(cfg.model.tiler.neighbours))
        model = build_model(cfg).eval()
        output = model([DRAWING])[0]
    output.sum().backward()
    assert next(weight for key, weight in model.named_parameters() if ".backbone." in key).grad.any()


def test_a_backbone_of_three_channels_sees_dark_strokes_on_white_in_the_lite_spotter():
    cfg, seen = load_config("cadtransformer_lite"), []
    cfg.model.backbone = dict(SMALL_UNET, in_channels=3)
    model = build_model(cfg)
    model.tokeniser.backbone.register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0][0, 0]))
    model([DRAWING])
    assert (seen[0].min(), seen[0].median()) == pytest.approx((-0.485 / 0.229, 0.515 / 0.229))


@pytest.mark.parametrize(
    ("build", "frozen"),
    [
        (lambda: ResNet(18, frozen_stages=1), ("conv1", "bn1", "layer1")),
        (lambda: HRNet(4, frozen_stages=0), ("conv1", "bn1", "conv2", "bn2")),
        (lambda: UNet(3, [4, 4], [1, 1], frozen_stages=1), ("down.0", "body.0")),
    ],
)
def test_frozen_stages_keep_their_weights_and_statistics(build, frozen):
    backbone = build().train()
    before = {key: value.clone() for key, value in backbone.state_dict().items()}
    sum(level.square().mean() for level in backbone(torch.randn(2, 3, 32, 32))).backward()
    torch.optim.SGD(backbone.parameters(), lr=1, weight_decay=0.1).step()
    watched = {
        key: value for key, value in backbone.state_dict().items() if key.endswith(("weight", "tracked"))
    }
    unchanged = {key for key, value in watched.items() if value.equal(before[key])}
    assert unchanged == {key for key in watched if key.startswith(frozen)}


def test_a_missing_library_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "timm", None)
    with pytest.raises(CadvisionError, match="pip install timm"):
        TIMMBackbone("resnet18")


@pytest.mark.parametrize(
    ("name", "strides"),
    [("vit_tiny_patch16_224", [16] * 3), ("swin_tiny_patch4_window7_224", [4, 8, 16, 32])],
)
def test_timms_transformers_take_any_size(name, strides):
    pytest.importorskip("timm")
    measured = FeatureExtractor(TIMMBackbone(name, pretrained=False), None, offered=3)
    assert measured.strides == strides
    assert measured.extract(torch.zeros(1, 3, 50, 90))[-1].shape[2:] == (
        -(-50 // strides[-1]),
        96 // strides[-1],
    )


@pytest.mark.parametrize(
    ("kind", "sizes", "strides"),
    [
        ("ViT", dict(hidden_size=12, num_hidden_layers=2, intermediate_size=8), [16, 16]),
        ("ResNet", dict(embedding_size=4, hidden_sizes=[8, 8], depths=[1, 1]), [4, 8]),
    ],
)
def test_a_transformers_folder_gives_its_weights_and_maps(tmp_path, kind, sizes, strides):
    transformers = pytest.importorskip("transformers")
    source = transformers.AutoModel.from_config(getattr(transformers, f"{kind}Config")(**sizes))
    source.save_pretrained(tmp_path)
    backbone = HuggingFaceBackbone(str(tmp_path))
    backbone.init_weights()
    assert_close(backbone.model.state_dict(), source.state_dict())
    assert FeatureExtractor(backbone, None, offered=3).strides == strides


def test_dinov2s_blocks_compute_the_same_with_their_layer_scale_folded_in(tmp_path):
    torch.manual_seed(0)
    parts = {f"attention.attention.{part}": (8, 8) for part in ("query", "key", "value")}
    parts |= {
        "attention.output.dense": (8, 8),
        "mlp.fc1": (32, 8),
        "mlp.fc2": (8, 32),
        "norm1": (8,),
        "norm2": (8,),
    }
    block = {f"{part}.weight": torch.randn(shape) / 2 for part, shape in parts.items()}
    block |= {f"{part}.bias": torch.randn(shape[0]) for part, shape in parts.items()}
    block |= {f"layer_scale{number}.lambda1": torch.randn(8) for number in (1, 2)}
    last = {"layernorm.weight": torch.randn(8), "layernorm.bias": torch.randn(8)}
    save_file({f"encoder.layer.0.{key}": value for key, value in block.items()} | last, tmp_path / "dinov2")

    def layer(part, x):
        weights = block[f"{part}.weight"], block[f"{part}.bias"]
        return F.layer_norm(x, (8,), *weights, eps=1e-6) if "norm" in part else F.linear(x, *weights)

    start = torch.randn(5, 8)
    normed = layer("norm1", start)
    mixed = F.scaled_dot_product_attention(*(layer(part, normed) for part in list(parts)[:3]))
    x = start + block["layer_scale1.lambda1"] * layer("attention.output.dense", mixed)
    x = x + block["layer_scale2.lambda1"] * layer("mlp.fc2", F.gelu(layer("mlp.fc1", layer("norm2", x))))

    ours = KnnTransformer(8, 1, [1], position_width=0, pretrained=str(tmp_path / "dinov2"), final_norm=True)
    ours.init_weights()
    found = ours.norm(ours.blocks[0](start, torch.arange(5).expand(5, 5), torch.zeros(5, 2)))
    assert_close(found, F.layer_norm(x, (8,), *last.values(), eps=1e-6), atol=1e-4, rtol=1e-4)
