import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from corrections import kitchen, labelled, spotted_kitchen, surveyed_kitchen
from hypothesis import given
from hypothesis import strategies as st

from cadvision.analysis.edits_matching import edits_by_input, edits_for
from cadvision.cli.main import main
from cadvision.errors import CadvisionError, UsageError
from cadvision.io.readers import read_sheet
from cadvision.io.readers.edits import read_edits
from cadvision.structures.classes import SymbolClass
from cadvision.structures.drawing import Drawing
from cadvision.structures.edits import Edits, Label, RoomName, ViewEdit, fingerprint, outlines_fingerprint

SHEET = surveyed_kitchen().sheet
DRAWING = SHEET.drawing
LAYERS = np.array(DRAWING.layer_names)[DRAWING.layer]
SEATS, POWER, DOORS = (DRAWING.id[name == LAYERS].tolist() for name in ("SEATS", "POWER", "DOORS"))
LEGEND = DRAWING.id[(LAYERS == "POWER") & (DRAWING.boxes[:, 0] > 5500)].tolist()
SOCKET = SymbolClass("socket", True, "#00897b", 0.2)
NONE = Edits(fingerprint(DRAWING), "kitchen.dxf")
ALL = replace(
    NONE,
    metres_per_unit=0.001,
    views=[ViewEdit((6000.0, 3000.0, 7500.0, 4000.0), "other", 0.0005)],
    classes=[SOCKET],
    labels=[Label("socket", POWER[:3]), Label("chair", SEATS[:4]), Label("chair", SEATS[4:])],
    rooms=[RoomName((2500.0, 2000.0), "Küche")],
)


def counts(plan):
    return {total.kind.name: total.count for total in plan.totals if total.kind.thing}


def saved(folder, content):
    path = folder / "kitchen.edits.json"
    path.write_text(json.dumps(content))
    return path


def test_each_kind_of_edit_is_applied():
    plan = spotted_kitchen(ALL)
    assert counts(plan) == {"single door": 2, "chair": 2, "socket": 1}
    assert [symbol["score"] for symbol in plan.symbols] == [0.897, 0.4, 1, 1, 1]
    assert (plan.drawing.classes[-1], plan.rooms[0].name, plan.edits) == (SOCKET, "Küche", ALL)
    assert (str(plan.scale), plan.warnings) == ("mm, as set in the viewer", [])
    assert plan.views[1].scale.metres_per_unit == 0.0005


def test_edits_outlive_the_model_and_leave_no_scraps_of_its_symbols():
    def another_model(plan):
        drawing, stray = labelled(plan).drawing, np.isin(DRAWING.id, [*SEATS, POWER[5], *DOORS[:2]])
        symbol = np.where(stray, 0, np.where(drawing.symbol == 1, 5, -1))
        return plan.replace(drawing=drawing.replace(label=np.where(stray, 14, drawing.label), symbol=symbol))

    assert counts(spotted_kitchen(ALL, another_model)) == {"single door": 1, "chair": 2, "socket": 1}
    one_line = replace(NONE, labels=[Label("background", SEATS[:1])])
    assert counts(spotted_kitchen(one_line)) == {"single door": 2, "sofa": 1}


def test_ids_that_depend_on_the_scale_count_only_while_they_mean_the_same():
    def outlining(shift):
        def spotter(plan):
            drawing, last = labelled(plan).drawing, len(DRAWING)
            line = Drawing.from_lines([[[0, shift], [900, shift]]], id=last)
            both = Drawing.concatenate([drawing, line])
            return plan.replace(drawing=both, view_of=np.append(plan.view_of, 0))

        return spotter

    outlines = outlines_fingerprint(spotted_kitchen(None, outlining(0)).drawing, DRAWING)
    edits = replace(NONE, labels=[Label("window", [len(DRAWING)]), Label("bed", SEATS)], outlines=outlines)
    assert counts(spotted_kitchen(edits, outlining(0))) == {"single door": 2, "window": 1, "bed": 1}
    for spotter in (outlining(50), labelled):
        plan = spotted_kitchen(edits, spotter)
        assert (counts(plan), plan.edits.labels) == ({"single door": 2, "bed": 1}, edits.labels[1:])
        assert "their corrections were left out" in plan.notes[0]


def test_only_plans_are_counted():
    edits = replace(NONE, classes=[SOCKET], labels=[Label("socket", LEGEND)])
    assert "socket" not in counts(spotted_kitchen(edits))
    a_little_off = ViewEdit((5900, 3000, 7500, 4100), "plan")
    assert counts(spotted_kitchen(replace(edits, views=[a_little_off])))["socket"] == 1


def test_an_edit_that_finds_nothing_is_reported():
    edits = replace(NONE, views=[ViewEdit((0, 0, 100, 100), "other")], rooms=[RoomName((-9, 0), "Hall")])
    plan = spotted_kitchen(edits)
    assert (len(plan.plans), plan.rooms[0].name) == (1, "Kitchen")
    assert "corrected view" in plan.notes[0] and "'Hall'" in plan.notes[1]
    with pytest.raises(CadvisionError, match="has no primitive 999"):
        spotted_kitchen(replace(NONE, labels=[Label("wall", [999])]))


def test_the_fingerprint_ignores_rounding_but_no_change():
    noise = np.random.default_rng(0).normal(0, 1e-10, DRAWING.vertices.shape)
    assert fingerprint(DRAWING.replace(vertices=DRAWING.vertices + noise)) == NONE.drawing
    nudged = DRAWING.vertices.copy()
    nudged[7] += 1
    others = [DRAWING.replace(vertices=nudged), DRAWING.take(np.roll(DRAWING.id, 1)).numbered()]
    others += [DRAWING.transform(np.eye(2), (50, 0)), DRAWING.transform(2 * np.eye(2)), DRAWING.take([])]
    assert len({NONE.drawing, *map(fingerprint, others)}) == 6


def test_edits_go_to_their_own_input_and_page(tmp_path):
    second_page = replace(ALL, page=2, pages=3)
    assert edits_for(SHEET.replace(page=1, pages=3), second_page) is None
    assert edits_for(SHEET.replace(page=2, pages=3), [second_page]) is second_page
    with pytest.raises(CadvisionError, match=r"not the drawing that the edits were made for \(kitchen"):
        edits_for(SHEET.replace(drawing=DRAWING.take(DRAWING.id[1:])), second_page)
    with pytest.raises(UsageError, match="Two edits files"):
        edits_for(SHEET, [ALL, NONE])
    file, (own, other) = saved(tmp_path, ALL.to_plain()), map(Path, ["a/kitchen.dxf", "hall.dxf"])
    assert edits_by_input([file], [own, other]) == {own: [ALL], other: []}
    assert edits_by_input([file], [other]) == {other: [ALL]}
    with pytest.raises(UsageError, match="no input has that name"):
        edits_by_input([file], [other, Path("loft.dxf")])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_file_is_read_as_editors_save_it(tmp_path, encoding):
    (tmp_path / "e.json").write_text(json.dumps(ALL.to_plain(), ensure_ascii=False), encoding)
    assert read_edits(tmp_path / "e.json") == ALL


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (dict(format=2), "has the format 2, and this version reads 1"),
        (dict(label=[]), "'label' is not a key"),
        (dict(metres_per_unit=0), "0 is not the metres in one drawing unit"),
        (dict(classes=[]), "the class 'socket' is not among its classes"),
        (dict(labels=[{"class": "wall", "primitives": [1, 2]}] * 2), "the primitive 1 is labelled twice"),
        (dict(labels=[{"class": "wall", "primitives": [1.5]}]), r"in labels\[0\], 1.5 is not a whole number"),
        (dict(rooms=[dict(name="Hall")]), r"in rooms\[0\], 'point' is missing"),
        (dict(views=[dict(bbox=[0, 0, 1, float("nan")])]), "is not 4 numbers"),
        (dict(classes=[vars(SOCKET) | dict(colour="red")]), "not of the form #rrggbb"),
    ],
)
def test_faults_in_the_file_are_named(tmp_path, change, message):
    with pytest.raises(CadvisionError, match=rf"kitchen\.edits\.json: .*{message}"):
        read_edits(saved(tmp_path, ALL.to_plain() | change))


VALUES = st.recursive(st.none() | st.floats() | st.integers() | st.text(max_size=3), st.lists, max_leaves=4)


@given(data=st.data(), value=VALUES)
def test_any_value_anywhere_is_applied_or_refused(tmp_path_factory, data, value):
    content = json.loads(json.dumps(ALL.to_plain()))
    holder, key = content, data.draw(st.sampled_from(["views", "classes", "labels", "rooms", "page"]))
    while isinstance(holder[key], list | dict) and data.draw(st.integers(0, 3)):
        holder = holder[key]
        key = data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
    holder[key] = value
    try:
        plan = spotted_kitchen(read_edits(saved(tmp_path_factory.mktemp("edits"), content)))
    except CadvisionError as error:
        assert "again" in str(error)
    else:
        assert counts(plan)["single door"] >= 1


def test_the_command_applies_edits_in_every_format_and_refuses_another_drawings(tmp_path, capsys):
    kitchen().saveas(tmp_path / "kitchen.dxf")
    file = saved(tmp_path, replace(ALL, views=[], rooms=[]).to_plain())
    command = ["spot", str(tmp_path / "kitchen.dxf"), "--out", str(tmp_path / "out"), "--edits", str(file)]
    assert main([*command, "--all-views", "--formats", "json,csv,labels,coco,dxf,svg,html"]) == 0
    result = json.loads((tmp_path / "out" / "kitchen.json").read_bytes())
    assert [p["id"] for p in result["primitives"] if p["class"] == "socket"] == POWER[:3]
    assert result["scale_reason"] == "as set in the viewer"
    for ending in ("csv", "coco.json", "spotted.svg", "spotted.dxf"):
        assert "socket" in (tmp_path / "out" / f"kitchen.{ending}").read_text("utf-8").lower()
    tile = read_sheet(tmp_path / "out" / "kitchen.labels.svg").drawing
    assert (tile.classes[-1], (tile.label == len(tile.classes) - 1).sum()) == (SOCKET, 3)

    changed = kitchen()
    changed.modelspace().add_line((0, 0), (9, 9))
    changed.saveas(tmp_path / "kitchen.dxf")
    assert main(command) == 1
    assert "is not the drawing that the edits were made for" in " ".join(capsys.readouterr().err.split())
