"""The README and the guides, run as a newcomer would run them."""

import re
import shlex
import shutil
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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w-]", "", title.lower().replace(" ", "-")) for title in headings]
