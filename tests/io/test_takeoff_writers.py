import csv
import json
import pickle
from dataclasses import replace

import ezdxf
import numpy as np
import openpyxl
import pytest
from houses import AREAS, house, measured
from lxml import etree
from pytest import approx

from cadvision.apis.spot_result import SpotResult
from cadvision.io.writers.csv import write_sums
from cadvision.io.writers.text import takeoff_tables
from cadvision.io.writers.xlsx import write_workbook
from cadvision.structures.scale import Scale
from cadvision.structures.sheet import Paper, Text
from cadvision.structures.summary import Summary
from cadvision.structures.view import OTHER, View

DOUBTFUL = Scale(1.0, "m", "from 2 doors", False, ["ft"])


@pytest.fixture(scope="module")
def plan():
    """With an unsure scale, a view that is left out, and a room whose name is a formula."""
    plan = measured(house(), texts=[Text("D2", (2.6, 1.4), 0.2)])
    rooms = [replace(plan.rooms[0], name="=1+1"), plan.rooms[1]]
    return plan.replace(
        scale=DOUBTFUL, rooms=rooms, views=[*plan.views, View(1, OTHER, (6, 2, 7, 3), "Section A")]
    )


def saved(plan, folder, formats):
    return SpotResult(plan, "house.dxf").save(folder, formats)


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def cells(path, name):
    return [[cell for cell in row if cell is not None] for row in openpyxl.load_workbook(path)[name].values]


@pytest.mark.parametrize("kind", ["json", "svg", "csv", "dxf", "coco", "xlsx"])
def test_every_format_states_the_scale_its_doubt_and_what_was_left_out(plan, tmp_path, kind):
    paths = saved(plan, tmp_path, kind)
    path = paths[kind == "csv"]
    if kind == "xlsx":
        text = str(cells(path, "Summary"))
    else:
        text = " ".join(etree.parse(path).getroot().itertext()) if kind == "svg" else path.read_text("utf-8")
    assert all(words in text for words in ("from 2 doors", "The scale is not sure", "Section A"))


def test_json(plan, tmp_path):
    found = json.loads(saved(plan, tmp_path, "json")[0].read_bytes())
    assert found["floor_area_m2"] == found["views"][0]["floor_area_m2"] == approx(sum(AREAS))
    assert found["schedule"][0] == {"mark": "D2", "class": "single door", "opening_m": 0.9, "count": 1}
    inner = found["walls"][found["symbols"][0]["wall"]]
    assert [inner[key] for key in ("thickness_m", "length_m", "net_length_m", "outer")] == [
        0.1,
        5,
        4.1,
        False,
    ]
    corners = [[0.15, 0.15], [0.15, 4.85], [2.95, 0.15], [2.95, 4.85]]
    assert sorted(np.round(found["rooms"][0]["polygon"], 4).tolist()) == corners


def test_csv(plan, tmp_path):
    symbols, totals, takeoff, rooms = map(table, saved(plan, tmp_path, "csv"))
    assert [symbols[0][key] for key in ("width_m", "opening_m", "mark", "rooms")] == [
        "0.9",
        "0.9",
        "D2",
        "0 | 1",
    ]
    assert sum(int(row["count"] or 0) for row in totals) == 4
    walls = [(row["item"], row["length_m"], row["net_length_m"]) for row in takeoff if row["kind"] == "wall"]
    assert walls == [("outer wall", "26.0", "23.5"), ("inner wall", "5.0", "4.1")]
    assert [(row["name"], row["area_m2"]) for row in rooms] == [("'=1+1", "13.16"), ("", "22.56")]


def test_sums_claim_all_files_only_if_none_failed(plan, tmp_path):
    summaries, path = [Summary.of(plan, name) for name in "ab"], tmp_path / "totals.csv"
    write_sums(summaries, [], path)
    assert [table(path)[0][key] for key in ("file", "count", "scale_is_sure")] == ["all files", "4", "false"]
    write_sums(summaries, ["c"], path)
    assert {row["file"] for row in table(path)} == {"a", "b", "c"}
    assert sum(int(row["count"] or 0) for row in table(path)) == 8


def test_the_workbook_holds_numbers_and_keeps_text_as_text(plan, tmp_path):
    summaries, path = (
        pickle.loads(pickle.dumps([Summary.of(plan, name) for name in "ab"])),
        tmp_path / "a.xlsx",
    )
    write_workbook(summaries, ["c"], path)
    summary = cells(path, "Summary")
    assert ["Incomplete: 1 failed", 8, 6, 4, 71.44, 62, 55.2] in summary
    assert ["single door", "D2", 0.9, 2] in summary
    assert cells(path, "Walls")[1] == ["a", "plan 0", "outer wall", 300, 26, 23.5]
    name = openpyxl.load_workbook(path)["Rooms"]["E2"]
    assert (name.value, name.data_type) == ("=1+1", "s")


def test_a_drawing_in_inches_is_reported_in_feet(plan, tmp_path):
    inches = Summary.of(measured(house().transform(np.eye(2) / 0.0254).replace(metres_per_unit=0.0254)))
    assert takeoff_tables([inches])[0].rows[0] == ["single door", "2'-11.5\"", "1"]
    write_workbook([inches], [], path := tmp_path / "a.xlsx")
    assert (cells(path, "Rooms")[0][5], cells(path, "Rooms")[1][3]) == (
        "Area (ft²)",
        approx(141.65, abs=0.01),
    )
    write_workbook([inches, Summary.of(plan)], [], path)
    assert cells(path, "Rooms")[0][5:7] == ["Area (m²)", "Area (ft²)"]


def test_a_skewed_scan_gives_an_upright_dxf_at_true_scale_and_a_picture_over_the_page(tmp_path):
    cos, sin = np.cos(0.03), np.sin(0.03)
    to_pixels = np.array([[cos, -sin], [sin, cos]]) @ np.diag([100, -100])
    drawing = house().transform(to_pixels, (100, 600)).replace(metres_per_unit=0.01, y_down=True)
    paper = Paper((0, 0, 1000, 700), render=lambda side: np.full((7, 10, 3), 200, np.uint8), skew=0.03)
    text = Text("Store", tuple(to_pixels @ (1, 4) + (100, 600)), 20, 0.03)
    picture, path = saved(measured(drawing, texts=[text], paper=paper), tmp_path, "svg,dxf")
    assert "data:image/jpeg;base64," in picture.read_text("utf-8")

    document = ezdxf.readfile(path)
    model = document.modelspace()
    room = np.array(model.query("LWPOLYLINE[layer=='cadvision rooms']")[0].get_points("xy"))
    (name,) = model.query("TEXT[layer=='cadvision text']")
    assert (document.units, np.ptp(room, axis=0).tolist()) == (4, approx([2800, 4700], abs=1))
    assert (name.dxf.text, name.dxf.height, name.dxf.rotation) == ("Store", approx(200), approx(0, abs=1e-6))
    assert np.array(name.dxf.align_point)[:2] - room.min(0) == approx([850, 3850], abs=1)
    assert len(model.query("LWPOLYLINE[layer=='cadvision walls outer 300 mm']")) == 4
    assert not document.audit().errors
