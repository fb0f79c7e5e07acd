import os
import pickle
import shutil

import pytest
import torch
from experiments import TOY, run, scores_of, train

from cadvision.apis.zoo import get_model
from cadvision.engine.checkpoints import read_checkpoint, write_safetensors
from cadvision.errors import CadvisionError


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    work_dir = tmp_path_factory.mktemp("trained")
    train(work_dir, "--max-iters", 2)
    return work_dir / "iter_2.pth"


class MakesMarker:
    """Unpickling this makes an empty folder."""

    def __init__(self, marker):
        self.marker = str(marker)

    def __reduce__(self):
        return os.mkdir, (self.marker,)


def statuses(path, work_dir):
    """Of every command that reads weights."""
    (work_dir / "resumed").mkdir(parents=True)
    shutil.copy(path, work_dir / "resumed" / "iter_2.pth")
    return {
        run("test", TOY, path, "--work-dir", work_dir),
        train(work_dir, "--max-iters", 1, "--cfg-options", f"load_from={path}"),
        train(work_dir / "resumed", "--resume", "--max-iters", 3),
    }


@pytest.mark.parametrize("save", [torch.save, lambda data, path: path.write_bytes(pickle.dumps(data, 2))])
def test_a_pickled_object_is_refused_unopened(checkpoint, tmp_path, save):
    marker, path = tmp_path / "marker", tmp_path / "bad.pth"
    pickle.loads(pickle.dumps(MakesMarker(marker)))
    marker.rmdir()  # so it does work where pickle is trusted
    save({**read_checkpoint(checkpoint), "extra": MakesMarker(marker)}, path)
    assert statuses(path, tmp_path / "work") == {1}
    with pytest.raises(CadvisionError, match="could run code"):
        get_model(TOY, path)
    assert not marker.exists()


def test_a_config_inside_a_checkpoint_is_never_run_or_built(checkpoint, tmp_path):
    marker, path = tmp_path / "marker", tmp_path / "sly.pth"
    code, part = f"open({str(marker)!r}, 'w').close()", {"type": "os.mkdir", "path": str(marker)}
    sly = read_checkpoint(checkpoint)
    sly["meta"] |= {"config": code, "cfg": code, "model": part, "dataset_meta": part}
    torch.save(sly | {"message_hub": {"runtime_info": {"cfg": code}}, "param_schedulers": [part]}, path)
    assert statuses(path, tmp_path / "work") == {0}
    get_model(TOY, path)

    write_safetensors(sly["state_dict"], {"classes": [part]}, tmp_path / "sly.safetensors")
    with pytest.raises(CadvisionError, match="damaged"):
        get_model(TOY, tmp_path / "sly.safetensors")
    assert not marker.exists()


def test_a_url_is_not_opened(checkpoint, tmp_path, capsys):
    pretrained = [
        "--cfg-options",
        "model.init_cfg.type=Pretrained",
        f"model.init_cfg.checkpoint={checkpoint.as_uri()}",
    ]
    assert train(tmp_path, *pretrained) == 1
    assert "takes a local file" in capsys.readouterr().err
    assert train(tmp_path, *pretrained, "--from-scratch", "--max-iters", 1) == 0
    with pytest.raises(CadvisionError, match="no such weights file"):
        get_model(TOY, checkpoint.as_uri())


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda weights: {f"other.{key}": value for key, value in weights.items()}, "9 missing"),
        (lambda weights: {**weights, "extra": torch.ones(1)}, "1 unexpected, such as extra"),
        (lambda weights: {**weights, "layers.0.bias": torch.ones(3)}, "another shape, such as layers.0.bias"),
        (lambda weights: {**weights, "layers.0.bias": torch.full((8,), torch.nan)}, "not finite"),
        (lambda weights: [1, 2], "not a weights file"),
        (lambda weights: {"state_dict": weights, "meta": {"format": 2}}, "newer cadvision"),
    ],
)
def test_wrong_weights_fail_loudly(checkpoint, tmp_path, capsys, spoil, message):
    torch.save(spoil(read_checkpoint(checkpoint)["state_dict"]), tmp_path / "wrong.pth")
    assert run("test", TOY, tmp_path / "wrong.pth", "--work-dir", tmp_path) == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "metrics.json").exists()


@pytest.mark.parametrize("share", [0, 0.01, 0.5, 0.99])
def test_truncated_files_get_a_message(checkpoint, tmp_path, share):
    write_safetensors(read_checkpoint(checkpoint)["state_dict"], {}, tmp_path / "cut.safetensors")
    shutil.copy(checkpoint, tmp_path / "cut.pth")
    for path in tmp_path.glob("cut.*"):
        os.truncate(path, int(path.stat().st_size * share))
        with pytest.raises(CadvisionError, match="damaged"):
            get_model(TOY, path)


def test_safetensors_score_as_their_checkpoint_does(checkpoint, tmp_path):
    write_safetensors(read_checkpoint(checkpoint)["state_dict"], {}, tmp_path / "toy.safetensors")
    assert scores_of(tmp_path / "toy.safetensors", tmp_path) == scores_of(checkpoint, tmp_path)
