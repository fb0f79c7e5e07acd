"""The README and the guides, run as a newcomer would run them."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cadvision.cli.main import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", ["README.md", "docs/spotting.md", "docs/boundaries.md"])
def test_the_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "demo", tmp_path / "demo")
    monkeypatch.chdir(tmp_path)
    for language, code in re.findall(r"(?s)```(sh|python)\n(.*?)```", (ROOT / page).read_text("utf-8")):
        if language == "python":
            exec(code, {})
        else:
            assert {main(shlex.split(line, comments=True)[1:]) for line in code.splitlines()} == {0}
    assert {"plan.json", "photo.boundaries.png"} & {path.name for path in Path("results").iterdir()}


def test_the_training_guide_runs(tmp_path):
    for folder in ("configs", "tools"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    (script,) = re.findall(r"(?s)```sh\n(.*?)```", (ROOT / "docs" / "training.md").read_text("utf-8"))
    activated = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run(["bash", "-ec", script], cwd=tmp_path, env=activated, check=True)
    scores = json.loads((tmp_path / "work_dirs" / "cadtransformer_lite" / "metrics.json").read_text())
    assert scores["PQ_by_class"]["wall"]["TP"] + scores["PQ_by_class"]["wall"]["FN"] == 2
    assert len(list((tmp_path / "pictures").iterdir())) == 2


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w-]", "", title.lower().replace(" ", "-")) for title in headings]
