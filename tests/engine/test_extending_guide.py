import importlib.util
import json
import re
import shlex

import pytest
from experiments import ROOT, train

from cadvision.cli.main import main
from cadvision.engine.checkpoints import read_checkpoint

GUIDE = (ROOT / "docs" / "extending.md").read_text("utf-8")
# mmpretrain's registry and calling convention, for where it is not installed.
STAND_IN = """
from mmengine.model import BaseModule
from mmengine.registry import MODELS as ROOT, Registry
from torch import nn

MODELS = Registry("model", parent=ROOT, scope="mmpretrain")

@MODELS.register_module()
class ResNet(BaseModule):
    def __init__(self, depth, out_indices=(3,)):
        super().__init__()
        self.levels = nn.ModuleList(nn.Conv2d(3, depth, 3, 4 << index, 1) for index in out_indices)

    def forward(self, x):
        return tuple(level(x) for level in self.levels)

    def train(self, mode=True):
        super().train(mode)
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, code in re.findall(r"(?ms)^`(\w+\.py)`.*?```python\n(.*?)```", GUIDE):
        (tmp_path / name).write_text(code)


@pytest.mark.parametrize(
    ("config", "library"), [("timm", "timm"), ("dinov2", "transformers"), ("mmpretrain", "mmpretrain")]
)
def test_a_librarys_backbone_trains_from_its_config_alone(config, library, tmp_path, monkeypatch):
    if library == "mmpretrain" and not importlib.util.find_spec(library):
        (tmp_path / library).mkdir()
        (tmp_path / library / "registry.py").write_text(STAND_IN)
        monkeypatch.syspath_prepend(tmp_path)
    pytest.importorskip(library)
    options = ["train_dataloader.batch_size=1", "default_hooks.checkpoint.interval=1"]
    options += ["val_cfg=None", "val_dataloader=None", "val_evaluator=None"]
    assert train(tmp_path, "--max-iters", 2, "--cfg-options", *options, config=f"with_{config}.py") == 0
    first, second = (read_checkpoint(tmp_path / f"iter_{step}.pth")["state_dict"] for step in (1, 2))
    learnt = [not first[key].equal(second[key]) for key in first if ".backbone." in key]
    assert sum(learnt) > len(learnt) / 2
    assert config != "timm" or not any(learnt[:6])  # the frozen stem and its statistics


def test_the_guide_plugs_in_a_backbone(tmp_path):
    for command in re.search(r"(?s)```sh\n(.*?)```", GUIDE)[1].splitlines():
        assert main(shlex.split(command)[1:]) == 0
    work_dir = tmp_path / "work_dirs" / "my_config"
    weights = read_checkpoint(work_dir / "iter_2.pth")["state_dict"]
    assert weights["tokeniser.project.weight"].shape == (192, 16 + 32)
    walls = json.loads((work_dir / "metrics.json").read_text())["PQ_by_class"]["wall"]
    assert walls["TP"] + walls["FN"] == 2
