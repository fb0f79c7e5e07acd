import io
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from drawings import read_drawing, room

from cadvision.cli.main import main


@pytest.fixture(autouse=True)
def in_a_folder_of_plans(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("plans").mkdir()
    room().saveas("plans/a.dxf")


def run_python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)


def test_help_imports_nothing_heavy():
    code = "import sys, cadvision.cli.main as m; m.build_parser(); print(*sys.modules)"
    assert not {"numpy", "torch", "ezdxf", "rich", "mmengine"} & set(run_python(code).stdout.split())


def test_spot_does_the_rest_of_a_folder_with_one_bad_file(capsys):
    Path("plans/b.dxf").write_bytes(Path("plans/a.dxf").read_bytes()[:3000])
    room().saveas("plans/c.dxf")
    assert main(["spot", "plans", "--out", "out", "--units", "mm", "--formats", "json,CSV"]) == 1
    out, err = capsys.readouterr()
    assert re.fullmatch(r"error: plans/b.dxf: is truncated.*\n1 of 3 inputs failed.\n", err)
    assert "mm, as given" in out
    results = {
        f"{stem}.{ending}"
        for stem in "ac"
        for ending in ("json", "csv", "totals.csv", "takeoff.csv", "rooms.csv")
    }
    assert {path.name for path in Path("out").glob("[!.]*")} == {*results, "totals.csv"}
    assert len(json.loads(Path("out/c.json").read_bytes())["primitives"]) == 12
    totals = Path("out/totals.csv").read_text("utf-8-sig").splitlines()
    doors = {row.split(",")[0]: row.split(",")[2] for row in totals if ",single door," in row}
    assert doors == {"a.dxf": "2", "c.dxf": "2"}
    assert totals[1].startswith("b.dxf,") and "incomplete" in totals[1]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("plans --out out --units furlong", 2, "'furlong' is not a unit"),
        ("plans --out plans/a.dxf", 2, "is a file"),
        ("plans --out plans/a.dxf/out", 1, "cannot be written"),
        ("absent.dxf --out out", 1, "absent.dxf: cannot be read"),
        (". --out out", 1, "holds no file that this command reads (found: 1 folder)"),
    ],
)
def test_spot_explains_mistakes(capsys, arguments, status, message):
    assert main(["spot", *arguments.split()]) == status
    assert message in capsys.readouterr().err


def test_a_write_that_runs_out_of_room_leaves_no_part_of_a_file():
    pytest.importorskip("resource")
    done = run_python(
        "import resource, sys, ezdxf; from cadvision.cli.main import main; sys.dont_write_bytecode = True\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000))\n"
        "sys.exit(main('spot plans --out out --formats html'.split()))"
    )
    assert done.returncode == 1
    assert re.fullmatch(r"error: out/a.html: cannot be written.*\n", done.stderr)
    assert not [path for path in Path("out").rglob("*") if path.is_file()]


def test_ctrl_c_ends_quietly(monkeypatch, capsys):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("os.replace", interrupt)
    assert main(["spot", "plans", "--out", "out"]) == 130
    assert (capsys.readouterr().err, list(Path("out").iterdir())) == ("interrupted\n", [])


def test_info_takes_a_folder_and_names_that_the_terminal_cannot_show(monkeypatch):
    room(wall="墙").saveas("plans/墙.dxf")
    monkeypatch.setattr("sys.stdout", io.TextIOWrapper(io.BytesIO(), "ascii", write_through=True))
    assert main(["info", "plans"]) == 0
    assert re.findall(rb"(\S+): 12 primitives", sys.stdout.buffer.getvalue()) == [
        b"plans/a.dxf",
        rb"plans/\u5899.dxf",
    ]


def test_version(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert re.fullmatch(r"cadvision \d+\.\d+\S*\n", capsys.readouterr().out)


def test_info(capsys):
    room(wall="[red]墙\x1b").saveas("b.dxf")
    assert main(["info", "b.dxf"]) == 0
    lines = {" ".join(line.split()) for line in capsys.readouterr().out.splitlines()}
    assert {
        "extent: 5.0 m by 4.0 m",
        "text: 1 lines, 0 dimensions",
        "[red]墙? 8",
        "DOORS 4",
        "DOOR 2 4",
    } <= lines


def test_label_keeps_each_drawing_and_its_copies_on_one_side(capsys):
    def label():
        assert main(["label", "plans", "--rules", "rules.yaml", "--out", "out"]) == 0
        return {f"{p.parent.name}/{p.name[0]}" for p in Path("out").glob("*/*.tile*.svg")}

    Path("rules.yaml").write_text("layers: {WALL: wall, STAIR: stairs}\nblocks: {DOOR: single door}")
    other = room()
    other.modelspace().add_line((0, 0), (9, 9), {"layer": "AXES"})
    Path("plans/old").mkdir()
    other.saveas("plans/b.dxf")
    other.saveas("plans/old/c.dxf")
    assert label() in ({"train/a", "val/b", "val/c"}, {"val/a", "train/b", "train/c"})
    out, err = capsys.readouterr()
    assert re.search(r"AXES +2\n", out) and "line 1: 'STAIR' labelled nothing" in err
    assert read_drawing(*Path("out").glob("*/a.tile0000.svg")).label.tolist() == [33] * 8 + [1] * 4
    assert len(list(Path("out/previews").iterdir())) == 3
    main(["info", *map(str, Path("out").glob("*/b.tile0000.svg"))])
    assert re.search(r"single door +2 +4\n", capsys.readouterr().out)
