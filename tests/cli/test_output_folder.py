"""What the commands replace, keep and remove in the folder that they write to."""

import errno
import json
import os
import shutil
from pathlib import Path

import pytest
import torch
from drawings import room

from cadvision.apis.spotting import SpottingInferencer
from cadvision.cli.inputs import find_inputs
from cadvision.cli.main import main
from cadvision.errors import CadvisionError
from cadvision.io.files import whole_file
from cadvision.io.output_folder import RECORD, OutputFolder


@pytest.fixture(autouse=True)
def two_plans_of_one_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in "ab":
        Path(folder).mkdir()
        room(wall=folder).saveas(f"{folder}/plan.dxf")


def spot(arguments, units="mm"):
    return main(["spot", *arguments.split(), "--out", "r", "--units", units, "--all-views"])


def listing(folder="r"):
    return {path.name for path in Path(folder).iterdir()} - {RECORD}


def write(source, endings=(".json",), answer="", page=1, **folder):
    with OutputFolder("r", **folder).results(
        Path(source), lambda n: [n + e for e in endings], answer, page
    ) as name:
        for ending in endings:
            with whole_file(Path("r", name + ending)) as scratch:
                scratch.write_text(source)
    return name


def test_each_input_keeps_its_own_results_run_after_run(capsys):
    for folder in "abba":
        assert spot(f"{folder}/plan.dxf --formats json,xlsx") == 0
    assert listing() == {"plan.json", "plan-2.json", "takeoff.xlsx", "takeoff-2.xlsx"}
    layers = [
        json.loads(Path("r", n).read_bytes())["primitives"][0]["layer"] for n in ("plan.json", "plan-2.json")
    ]
    assert layers == ["a", "b"]
    assert "named plan-2" in capsys.readouterr().out


def test_the_users_own_files_and_changed_results_are_kept():
    Path("r").mkdir()
    for name in ("plan.csv", "totals.csv"):
        Path("r", name).write_text("mine")
    assert spot("a b --formats csv") == spot("a b --formats csv") == 0
    assert {name for name in listing() if name.count(".") == 1} == {
        *("plan.csv", "plan-2.csv", "plan-3.csv", "totals.csv", "totals-2.csv")
    }
    Path("r/plan-2.csv").write_text("mine")
    assert spot("a --formats csv") == 0
    assert {Path("r", name).read_text() for name in ("plan.csv", "plan-2.csv", "totals.csv")} == {"mine"}


def test_other_formats_stay_only_while_they_agree():
    spot("a b --formats json,csv,xlsx")
    before = listing()
    spot("a b --formats dxf")
    assert listing() == before | {"plan.spotted.dxf", "plan-2.spotted.dxf"}
    spot("a b --formats json", units="cm")
    assert listing() == {"plan.json", "plan-2.json"}


def test_pages_stay_until_their_file_changes():
    for page in (1, 2):
        write("a/plan.dxf", [f".p{page}.json"], page=page)
    assert listing() == {"plan.p1.json", "plan.p2.json"}
    room(wall="new").saveas("a/plan.dxf")
    write("a/plan.dxf")
    assert listing() == {"plan.json"}


def test_no_name_is_that_of_another_input_or_differs_by_case_alone():
    inputs = ["x/a.dxf", "y/A.dxf", "a-2.dxf", "totals.dxf", "a.totals.dxf"]
    folder = dict(reserved=["totals.csv"], inputs=list(map(Path, inputs)))
    names = [write(source, [".csv", ".totals.csv"], **folder) for source in inputs]
    assert names == ["a", "A-3", "a-2", "totals-2", "a.totals-2"]


def test_a_project_can_be_moved_and_its_record_names_no_input(monkeypatch):
    write("a/plan.dxf")
    assert "a/plan" not in Path("r", RECORD).read_text()
    for folder in "ar":
        shutil.move(folder, f"b/{folder}")
    monkeypatch.chdir("b")
    assert write("a/plan.dxf") == "plan"


def test_a_damaged_record_loses_nothing():
    write("a/plan.dxf")
    record = Path("r", RECORD)
    record.write_bytes(record.read_bytes()[:-9] + b"\n\xff\n[1]\n")
    assert write("a/plan.dxf") == write("a/plan.dxf") == "plan-2"


def test_an_interrupted_run_leaves_no_mix_of_old_and_new():
    write("a/plan.dxf", [".json", ".csv"], "old")
    results = OutputFolder("r").results(
        Path("a/plan.dxf"), lambda name: [f"{name}.json", f"{name}.csv"], "new"
    )
    with pytest.raises(KeyboardInterrupt), results:
        with whole_file(Path("r/plan.json")) as scratch:
            scratch.write_text("new")
        raise KeyboardInterrupt
    assert listing() == {"plan.json"}
    assert write("a/plan.dxf") == "plan"


def test_a_folder_gives_its_drawings_and_mentions_the_rest(capsys):
    for name in ("B.DXF", "x.spotted.dxf", "x.labels.svg", "._a.dxf", "notes.txt"):
        Path("a", name).touch()
    assert find_inputs([Path("a"), Path("a/../a/B.DXF")], [".dxf", ".svg"]) == [
        Path("a/B.DXF"),
        Path("a/plan.dxf"),
    ]
    assert "passed over notes.txt, x.labels.svg, x.spotted.dxf" in capsys.readouterr().err


def test_running_out_of_memory_costs_one_input(monkeypatch, capsys):
    def call(self, path, *args, spot=SpottingInferencer.__call__, **options):
        return (
            torch.empty(1 << 60, dtype=torch.uint8)
            if path.parent.name == "a"
            else spot(self, path, *args, **options)
        )

    monkeypatch.setattr(SpottingInferencer, "__call__", call)
    assert spot("a b --formats csv") == 1
    assert "a/plan.dxf: needs more memory" in capsys.readouterr().err
    assert "all files" not in Path("r/totals.csv").read_text("utf-8")


@pytest.mark.parametrize(
    ("code", "advice"),
    [(errno.EACCES, "close it"), (errno.ENAMETOOLONG, "shorter"), (errno.ENOSPC, "Free space")],
)
def test_a_failed_write_gives_the_advice_for_its_cause(code, advice):
    with pytest.raises(CadvisionError, match=advice), whole_file(Path("a/plan.dxf")):
        raise OSError(code, os.strerror(code))


def label(inputs, out="t"):
    Path("rules.yaml").write_text("layers: {'*': wall}")
    assert (
        main(
            ["label", *inputs.split(), "--rules", "rules.yaml", "--out", out, "--units", "mm", "--all-views"]
        )
        == 0
    )
    return {path.name.split(".")[0]: path.parent.name for path in Path(out).glob("*/*.tile*.svg")}


def test_label_keeps_another_drawings_tiles():
    label("a")
    assert set(label("b")) == set(label("a")) == {"plan", "plan-2"}


def test_label_splits_by_content():
    for number in range(12):
        drawing = room()
        drawing.modelspace().add_line((0, 0), (100 * number + 100, 900))
        drawing.saveas(f"a/{number}.dxf")
    shutil.copy("a/3.dxf", "a/copy.dxf")
    sides = label("a")
    assert sides["copy"] == sides["3"] and set(sides.values()) == {"train", "val"}
    for name in [name for name, side in sides.items() if side == "train"][::2]:
        Path(f"a/{name}.dxf").unlink()
    assert label("a", "fresh").items() < sides.items() == label("a").items()
    held_out = next(name for name, side in sides.items() if side == "val")
    assert label(f"a/{held_out}.dxf") == sides
