import json
import re
import shlex
import sys

from experiments import ROOT

from cadvision.cli.main import main
from cadvision.engine.checkpoints import read_checkpoint


def test_the_guide_plugs_in_a_backbone(tmp_path, monkeypatch):
    guide = (ROOT / "docs" / "extending.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    for name, code in re.findall(r"(?ms)^`(\w+\.py)`.*?```python\n(.*?)```", guide):
        (tmp_path / name).write_text(code)
    for command in re.search(r"(?s)```sh\n(.*?)```", guide)[1].splitlines():
        assert main(shlex.split(command)[1:]) == 0
    work_dir = tmp_path / "work_dirs" / "my_config"
    weights = read_checkpoint(work_dir / "iter_2.pth")["state_dict"]
    assert weights["tokeniser.project.weight"].shape == (192, 16 + 32)
    walls = json.loads((work_dir / "metrics.json").read_text())["PQ_by_class"]["wall"]
    assert walls["TP"] + walls["FN"] == 2
