import importlib.util
import shutil

import numpy as np
import pytest
import torch
from experiments import ROOT, TOY, scores_of, train
from mmengine.dataset import pseudo_collate
from mmengine.evaluator import Evaluator

from cadvision.apis.zoo import build_model, get_model, list_models, load_config
from cadvision.cli.main import main
from cadvision.engine import catalog
from cadvision.engine.checkpoints import read_checkpoint
from cadvision.engine.config import building
from cadvision.engine.seeding import SeededDataset
from cadvision.errors import CadvisionError, UsageError
from cadvision.registry import DATASETS, OPTIMIZERS, TRANSFORMS
from cadvision.structures.crop import Crop
from cadvision.structures.samples import SpottingSample

BUNDLED = [name for name in list_models() if catalog.bundled_weights(name)]


@pytest.fixture
def publish():
    spec = importlib.util.spec_from_file_location("publish", ROOT / "tools" / "publish.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def one_sample(model, cfg):
    if hasattr(model, "spot"):  # FloorPlanCAD is not at hand, and a tile of 14 m takes HRNet long
        lines = np.random.default_rng(0).uniform(0, 1.2, (20, 2, 2))
        labels = dict(label=[1] * 10 + [33] * 10, symbol=[0] * 10 + [-1] * 10, insert=[0] * 5 + [-1] * 15)
        drawing = Crop.from_lines(lines, **labels, metres_per_unit=1.0, frame=(0, 0, 1.5, 1.5))
        return {"inputs": drawing, "data_samples": SpottingSample()}
    small = {"size": 12} if hasattr(model, "estimate") else {}
    return SeededDataset(DATASETS.build({**cfg.train_dataloader.dataset, **small}))[0]


@pytest.mark.parametrize("name", catalog.config_names())
def test_every_config_builds_and_takes_a_step(name):
    cfg = load_config(name)
    model = build_model(cfg)
    with building(cfg):
        for split in ("train", "test"):
            if loader := cfg.get(f"{split}_dataloader"):
                assert loader.dataset.type in DATASETS
                assert all(callable(TRANSFORMS.build(step)) for step in loader.dataset.get("pipeline", []))
        assert Evaluator(cfg.test_evaluator).metrics
        if not cfg.get("train_dataloader"):
            return
        batch = pseudo_collate([one_sample(model, cfg)])
    assert OPTIMIZERS.build(dict(cfg.optim_wrapper.optimizer, params=model.parameters())).defaults["lr"] > 0
    model.parse_losses(model(**batch, mode="loss"))[0].backward()
    gradients = [weight.grad for weight in model.parameters() if weight.grad is not None]
    assert all(gradient.isfinite().all() for gradient in gradients)
    assert sum(bool(gradient.any()) for gradient in gradients) > 0.9 * len(list(model.parameters()))
    assert cfg.get("find_unused_parameters") or len(gradients) == len(list(model.parameters()))


def test_the_metafile_the_docs_and_the_command_agree_with_what_ships(publish, capsys):
    entries = catalog.read_metafile()
    assert set(BUNDLED) == {name for name, entry in entries.items() if "compute" in entry}
    assert set(list_models()) <= set(catalog.config_names())
    assert publish.models_table(entries) in publish.MODELS_PAGE.read_text("utf-8")
    assert main(["models"]) == 0
    assert set(entries) < set(capsys.readouterr().out.splitlines())


@pytest.mark.parametrize("name", BUNDLED)
def test_bundled_weights_load_by_name_and_by_config(name, tmp_path):
    assert catalog.bundled_weights(name).stat().st_size <= 8_000_000
    stored = read_checkpoint(name)["state_dict"]
    for model in (get_model(name), get_model(ROOT / "configs" / f"{name}.py")):
        assert not model.training
        assert all(torch.equal(value, stored[key].to(value)) for key, value in model.state_dict().items())
    load_config(name).dump(tmp_path / f"{name}.py")
    with pytest.raises(CadvisionError, match="no weights ship"):
        get_model(tmp_path / f"{name}.py")


def test_a_model_is_never_silently_random():
    with pytest.raises(CadvisionError, match="no weights ship"):
        get_model("cadtransformer_hrnet")
    with pytest.raises(CadvisionError, match="do not fit"):
        get_model("boundary_attention_lite", "cadtransformer_lite")


@pytest.mark.parametrize("device", ["cuda:99", "gpu"])
def test_a_missing_device_is_a_usage_error(device):
    with pytest.raises(UsageError, match="not available"):
        get_model(TOY, device=device)


@pytest.mark.parametrize(("max_bytes", "dtype"), [(8_000_000, torch.float32), (30_000, torch.float16)])
def test_publishing_records_the_published_files_own_scores(publish, tmp_path, monkeypatch, max_bytes, dtype):
    config = tmp_path / "toy.py"
    config.write_text(f"_base_ = [{str(TOY)!r}]\nmodel = dict(width=800)\n")
    train(tmp_path / "work", "--max-iters", 3, config=config)
    monkeypatch.setattr(catalog, "WEIGHTS", tmp_path)
    monkeypatch.setattr(catalog, "METAFILE", tmp_path / "metafile.yaml")
    catalog.METAFILE.write_text("toy: {task: fit, summary: a toy, data: noise}")
    publish.MODELS_PAGE, publish.MAX_BYTES = tmp_path / "models.md", max_bytes
    shutil.copy(ROOT / "docs" / "models.md", publish.MODELS_PAGE)

    publish.main([str(config), str(tmp_path / "work" / "iter_3.pth")])
    published, entry = tmp_path / "toy.safetensors", catalog.read_metafile()["toy"]
    assert read_checkpoint(published)["state_dict"]["layers.0.weight"].dtype == dtype
    assert entry["scores"] == {"fit": round(scores_of(published, tmp_path / "test", config=config)["fit"], 4)}
    assert "noise, seed 0, 3 steps" in publish.MODELS_PAGE.read_text("utf-8")
