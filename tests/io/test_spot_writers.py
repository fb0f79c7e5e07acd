import csv
import errno
import json
import math

import ezdxf
import numpy as np
import pytest
from drawings import assert_same_geometry, drawings, read_drawing, result_of, spotted_room
from hypothesis import given
from lxml import etree
from PIL import Image
from pycocotools.coco import COCO

from cadvision.errors import CadvisionError, UsageError
from cadvision.io.output_folder import RECORD
from cadvision.io.writers import SPOT_ENDINGS
from cadvision.io.writers.labels import write_labels
from cadvision.structures.classes import IGNORE, ClassTable
from cadvision.structures.drawing import Drawing

NAMES = ["<script>alert(1)</script>", "=1+1", "墙"]


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def partition(drawing):
    """Each symbol's and each stuff class's label and length, whatever the order and numbering."""
    keys = set(zip(drawing.label.tolist(), drawing.symbol.tolist()))
    return sorted((a, drawing.lengths[(drawing.label == a) & (drawing.symbol == b)].sum()) for a, b in keys)


@given(drawings())
def test_labels_read_back_as_the_same_drawing(tmp_path_factory, drawing):
    path = tmp_path_factory.getbasetemp() / "tile.svg"
    write_labels(drawing, path)
    back, (x0, y0, _, y1) = read_drawing(path).in_metres(), drawing.bounds
    back = (
        back.transform(np.eye(2), (x0, y0)) if drawing.y_down else back.transform(np.diag([1, -1]), (x0, y1))
    )
    assert_same_geometry(back, drawing, 5e-4)
    for column in ("label", "counts", "is_arc", "is_closed"):
        np.testing.assert_array_equal(getattr(back, column), getattr(drawing, column))
    np.testing.assert_allclose(partition(back), partition(drawing), rtol=1e-3)
    assert [back.layer_names[i] for i in back.layer] == [drawing.layer_names[i] for i in drawing.layer]


@given(drawings())
def test_dxf_reads_back_as_the_same_drawing(tmp_path_factory, drawing):
    (path,) = result_of(drawing, "plan.dxf").save(tmp_path_factory.getbasetemp(), "dxf")
    back = read_drawing(path)
    assert_same_geometry(back, drawing, 1e-4)
    assert back.is_arc.sum() == drawing.is_arc.sum()
    label = np.array([drawing.classes.names.index(back.layer_names[layer]) for layer in back.layer])
    np.testing.assert_allclose(partition(back.replace(label=label, symbol=back.insert)), partition(drawing))


@given(drawings())
def test_the_picture_shows_the_same_drawing(tmp_path_factory, drawing):
    drawing = drawing.replace(metres_per_unit=10.0)
    (path,) = result_of(drawing, "plan.dxf").save(tmp_path_factory.getbasetemp(), "svg")
    tree = etree.parse(path)
    etree.strip_elements(tree, "{*}rect", "{*}polygon")
    tree.write(path)
    shown = read_drawing(path)
    scale = np.ptp(drawing.bounds[::2]) / np.ptp(shown.bounds[::2])
    shown = shown.transform(np.diag([scale, scale if drawing.y_down else -scale]))
    assert_same_geometry(shown.transform(np.eye(2), drawing.bounds[:2] - shown.bounds[:2]), drawing, 2e-3)


def test_labels_keep_blocks_and_ignored_primitives(tmp_path):
    drawing = spotted_room()
    drawing = drawing.replace(label=np.append(IGNORE, drawing.label[1:]))
    write_labels(drawing, tmp_path / "tile.svg")
    back = read_drawing(tmp_path / "tile.svg")
    for column in ("label", "symbol", "insert", "original", "insert_names", "insert_parents"):
        np.testing.assert_array_equal(getattr(back, column), getattr(drawing, column))
    assert back.frame == (0, 0, 50, 40)


def test_json(tmp_path):
    drawing = spotted_room()
    result_of(drawing, "some/plan.dxf", skipped={"TEXT": 1}).save(tmp_path)
    assert {path.name for path in tmp_path.glob("plan.*")} == {
        f"plan.{ending}"
        for ending in ("json", "spotted.svg", "csv", "totals.csv", "takeoff.csv", "rooms.csv", "html")
    }
    found = json.loads((tmp_path / "plan.json").read_bytes())
    head = {"format": 1, "source": "plan.dxf", "metres_per_unit": 0.001, "skipped": {"TEXT": 1}}
    assert head.items() <= found.items()
    assert {"id": 1, "class": "single door", "score": 0.4, "bbox": [3600, 200, 4500, 1100]}.items() <= found[
        "symbols"
    ][1].items()
    wall = {"id": 0, "class": "wall", "symbol": None, "layer": "WALL", "handle": drawing.handles[0]}
    assert found["primitives"][0] == {**wall, "points": [[0, 0], [5000, 0]]}
    swing = np.array(found["primitives"][-1]["points"]) - (4500, 200)
    assert 898 < np.hypot(*(swing[1:] + swing[:-1]).T / 2).min() < 900


def test_csv(tmp_path):
    drawing = spotted_room().replace(handles=["A", "B", "2F", "1E5"])
    symbols, totals, *_ = map(table, result_of(drawing, "plan.dxf").save(tmp_path, "csv"))
    assert dict(list(symbols[0].items())[:12]) == dict(
        {"file": "plan.dxf", "id": "0", "class": "single door", "x_m": "0.95", "y_m": "0.65"},
        **dict(width_m="0.9", depth_m="0.9", rotation_deg="0.0", score="0.9"),
        **dict(handles="2F", layers="DOORS", blocks="DOOR"),
    )
    assert symbols[1]["handles"] == "'1E5"
    assert [(row["class"], row["count"], row["drawn_line_length_m"]) for row in totals] == [
        ("single door", "2", ""),
        ("wall", "", "34.4"),
    ]


def test_dxf_is_sound_and_keeps_arcs_symbols_and_sources(tmp_path):
    drawing = spotted_room()
    document = ezdxf.readfile(*result_of(drawing, "plan.dxf").save(tmp_path, "dxf"))
    audit = document.audit()
    assert not (audit.errors or audit.fixes)
    assert (document.units, document.layers.get("single door").rgb) == (4, (0xE6, 0x19, 0x4B))
    line, arc = document.modelspace().query("INSERT")[1].virtual_entities()
    assert (arc.dxf.center, arc.dxf.radius, arc.dxf.start_angle) == ((4500, 200), 900, pytest.approx(90))
    assert [tag.value for tag in line.source_of_copy.get_xdata("CADVISION")] == [
        "DOORS",
        drawing.handles[3],
        10,
    ]


def test_every_dxf_entity_has_its_own_handle_and_its_owners(tmp_path):
    drawing = spotted_room()
    (path,) = result_of(drawing, "plan.dxf").save(tmp_path, "dxf")
    lines = path.read_text("utf-8").splitlines()
    tags = list(zip(map(int, lines[::2]), lines[1::2]))
    seed, *handles = (int(value, 16) for code, value in tags if code == 5)
    assert len(set(handles)) == len(handles) and max(handles) < seed
    owners = [tags[at + 2] for at, tag in enumerate(tags) if tag in {(0, "LINE"), (0, "ARC")}]
    blocks = ezdxf.readfile(path).blocks
    assert sorted(owners) == sorted((330, b.block_record_handle) for b in blocks for _ in b.query("LINE ARC"))


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_coco_masks_lie_on_the_rasters_ink(tmp_path):
    path, _ = result_of(spotted_room(), "plan.dxf").save(tmp_path, "coco")
    coco = COCO(path)
    image = coco.imgs[1]
    ink = np.asarray(Image.open(tmp_path / image["file_name"])) < 250
    assert ink.shape == (image["height"], image["width"]) == (210, 260)
    assert [(a["category_id"], a["iscrowd"]) for a in coco.anns.values()] == [(33, 1), (1, 0), (1, 0)]
    assert all(ink[coco.annToMask(a) > 0].all() for a in coco.anns.values())
    assert np.sum([coco.annToMask(a) for a in coco.anns.values()], 0)[ink].astype(bool).mean() > 0.9
    np.testing.assert_allclose(coco.anns[2]["bbox"], [30, 150, 45, 45], atol=2)


def test_names_stay_plain_text_in_every_format(tmp_path):
    classes = ClassTable.from_plain(
        [dict(name=name, thing=True, colour="#336699", radius=1) for name in NAMES]
    )
    drawing = Drawing.from_lines(
        [[[0, y], [1, y]] for y in range(3)],
        **dict(label=[1, 2, 3], symbol=[0, 1, 2], layer=[0, 1, 2]),
        **dict(layer_names=NAMES, classes=classes, metres_per_unit=1.0),
    )
    result_of(drawing, "@<b>.dxf").save(tmp_path, SPOT_ENDINGS, "a")
    assert [p["layer"] for p in json.loads((tmp_path / "a.json").read_bytes())["primitives"]] == NAMES
    assert [c["name"] for c in json.loads((tmp_path / "a.coco.json").read_bytes())["categories"]] == NAMES
    for row, name in zip(table(tmp_path / "a.csv"), [NAMES[0], "'=1+1", "墙"], strict=True):
        assert (row["file"], row["class"], row["layers"]) == ("'@<b>.dxf", name, name)
    picture = etree.parse(tmp_path / "a.spotted.svg")
    assert {"@<b>.dxf", "=1+1", "墙", f"{NAMES[0]} 0 (1.00)"} <= set(picture.getroot().itertext())
    labels = read_drawing(tmp_path / "a.labels.svg")
    assert (labels.layer_names[1:], labels.classes) == (NAMES, classes)
    document = ezdxf.readfile(tmp_path / "a.spotted.dxf")
    assert [document.layers.get(e.dxf.layer).description for e in document.modelspace()] == NAMES
    assert "<script>alert" not in (tmp_path / "a.html").read_text("utf-8")


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    "drawing",
    [
        Drawing.from_lines(np.zeros((0, 2, 2))),
        Drawing.from_lines([[[0, 0], [0, 1]]], label=1, symbol=7, layer_names=["a\x00\nb"]),
        Drawing.from_lines([[[1e9, y], [1e9 + 1, y]] for y in range(50)] + [[[0, 0], [1, 1]]], label=33),
        Drawing.from_arrays([[0, 0], [1, -1], [0, 0]], [3], math.tau, label=1, symbol=0),
    ],
    ids=["empty", "one line", "a stray", "circle seen edge on"],
)
def test_every_format_takes_an_extreme_drawing(tmp_path, drawing):
    result_of(drawing.replace(metres_per_unit=1.0), "a.dxf").save(tmp_path, SPOT_ENDINGS)
    assert len(json.loads((tmp_path / "a.json").read_bytes())["primitives"]) == len(drawing)
    for name in ("a.labels.svg", "a.spotted.dxf"):
        back = read_drawing(tmp_path / name)
        assert len(back) == len(drawing)
    np.testing.assert_allclose(back.bounds, drawing.bounds)


@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
@pytest.mark.parametrize("kind", SPOT_ENDINGS)
def test_a_failed_write_leaves_the_old_result(tmp_path, monkeypatch, kind, fault):
    def fail(*_):
        raise fault

    old = {path: path.read_bytes() for path in result_of(spotted_room(), "plan.dxf").save(tmp_path, kind)}
    monkeypatch.setattr("os.replace", fail)
    with pytest.raises(CadvisionError if isinstance(fault, OSError) else KeyboardInterrupt):
        result_of(spotted_room().replace(metres_per_unit=0.01), "plan.dxf").save(tmp_path, kind)
    assert {path: path.read_bytes() for path in tmp_path.iterdir() if path.name != RECORD} == old


def test_save_refuses_to_overwrite_its_source_or_to_guess_a_format(tmp_path):
    result = result_of(spotted_room(), tmp_path / "a.spotted.svg")
    with pytest.raises(UsageError, match="'doc' is not a format"):
        result.save(tmp_path, ["json", "doc"])
    assert not list(tmp_path.iterdir())
    result.source.write_text("the source")
    assert result.save(tmp_path, "svg", name="a") == [tmp_path / "a-2.spotted.svg"]
    assert result.source.read_text() == "the source"
