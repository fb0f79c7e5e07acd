import ezdxf
import numpy as np
import pytest

from cadvision.analysis.labelling import apply_rules, cut_tiles
from cadvision.apis.zoo import get_model
from cadvision.datasets.plans.plan import generate_plan
from cadvision.errors import CadvisionError
from cadvision.io.readers.dxf.reader import sheet_of
from cadvision.io.readers.rules import read_rules
from cadvision.structures.classes import FLOORPLANCAD, IGNORE
from cadvision.structures.drawing import Drawing


@pytest.fixture
def rules(tmp_path):
    def rules(text, encoding="utf-8"):
        (tmp_path / "rules.yaml").write_text(text, encoding)
        return read_rules(tmp_path / "rules.yaml")

    return rules


def labelled(document, rules):
    return apply_rules(sheet_of(document, []).drawing.replace(metres_per_unit=1.0), rules)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_first_layer_rule_that_matches_wins(rules, encoding):
    text = "Layers:\r\n  a-wall-old: ignore\r\n  A-WALL*: Ｗall\r\n"
    text += '  010: railing\r\n  "[墙]?": wall\r\n  no: sofa'
    names = ["A-WALL-OLD", "a-wall-1", "core$0$A-WALL", "010", "[墙]1", "10"]
    drawing = Drawing.from_lines(
        [[[0, 0], [1, 0]]] * 6, layer=range(6), layer_names=names, metres_per_unit=1.0
    )
    found = apply_rules(drawing, rules(text, encoding))
    assert found.drawing.label.tolist() == [IGNORE, 33, 33, 35, 33, 0]
    assert found.unmatched.tolist() == [False] * 5 + [True]
    assert sorted(rule.line for rule in found.used) == [2, 3, 4, 5]


def test_the_innermost_block_gives_the_class_and_the_outermost_of_that_class_the_symbol(rules):
    document = ezdxf.new()
    for name, inner in (("chair leg", []), ("chair", ["chair leg"]), ("table set", ["chair", "chair"])):
        block = document.blocks.new(name)
        block.add_line((0, 0), (1, 0))
        for place, part in enumerate(inner):
            block.add_blockref(part, (0.1, 0.1 + place))
    document.modelspace().add_blockref("table set", (0, 0), {"layer": "WALL"})
    drawing = labelled(
        document, rules("layers: {WALL: wall}\nblocks: {chair*: chair, table*: table}")
    ).drawing
    assert drawing.label.tolist() == [14, 13, 13, 13, 13]
    assert drawing.symbol.tolist() == [0, 1, 2, 1, 2]


def test_things_on_a_layer_are_split_by_block_and_then_by_gap(rules):
    document, layer = ezdxf.new(), {"layer": "WINDOW"}
    document.blocks.new("W").add_line((0, 0), (1, 0))
    floor = document.blocks.new("FLOOR")
    for x in (0, 1, 30):
        floor.add_blockref("W", (x, 0), layer)
    for y in (5, 5.08, 5.16, 6):
        floor.add_line((0, y), (2, y), layer)
    document.modelspace().add_blockref("FLOOR", (0, 0))
    drawing = labelled(document, rules("layers: {WINDOW: window}")).drawing
    assert drawing.symbol.tolist() == [3, 3, 3, 4, 0, 1, 2]


def test_the_model_chooses_among_a_rules_classes(rules):
    plan = generate_plan(2, 0).in_metres()
    names = np.array(plan.classes.names)[plan.label]
    opening = np.char.endswith(names, "door") | (names == "window")
    plan = plan.replace(layer=opening * 1, layer_names=["REST", "DOORS AND WINDOWS"])
    model, text = get_model("cadtransformer_lite"), 'layers:\n  doors*: ["*door", window]'
    found = apply_rules(plan, rules(text), model).drawing
    assert set(found.label[opening]) <= set(range(1, 8)) and not found.label[~opening].any()
    assert np.mean((found.label == 7)[opening] == (plan.label == 7)[opening]) > 0.95
    true_count, count = (len(set(drawing.symbol[opening])) for drawing in (plan, found))
    assert count == pytest.approx(true_count, rel=0.15)
    assert (apply_rules(plan, rules(text)).drawing.label[opening] == IGNORE).all()
    with pytest.raises(CadvisionError, match="'hatch', which it has not learnt"):
        apply_rules(plan, rules("things: [window, hatch]\nlayers: {doors*: [window, hatch]}"), model)


def test_a_class_list_of_ones_own(rules):
    classes = rules("things: {Toilet: 0.5, Hydrant: 0.2}\nstuff: [wall]\nlayers: {H: hydrant}").classes
    assert [(c.name, c.thing, c.radius) for c in classes.entries[1:]] == [
        ("toilet", True, 0.5),
        ("Hydrant", True, 0.2),
        ("wall", False, 0),
    ]
    assert classes[3] == FLOORPLANCAD[33]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no rules"),
        ("layer:\n  A: wall", "line 1: 'layer' is not a section"),
        ("layers:\n  A: wal", "line 2: 'wal' is not a class. Did you mean 'wall'"),
        ("layers:\n  A: wall\n  a: sofa", "line 3: 'a' is given twice"),
        ("layers:\n  *DOOR*: wall", "line 2: .* in quotes"),
        ("layers:\n  A:wall", "line 2: .* a space after each colon"),
        ("layers:\n  wall: [A, B]", "line 2: 'A' is not a class"),
        ("layers:\n  A: []", "line 2: expected one name"),
        ("layers:\n  A: [wall, ignore]", "line 2: `ignore` is no class to choose from"),
        ("things:\n  door: 0,4", "line 2: '0,4' is not a radius"),
        ("things: [door]\nstuff: [Door]", "line 2: there is a class 'Door' already"),
    ],
)
def test_mistakes_in_rules_are_named(rules, text, message):
    with pytest.raises(CadvisionError, match=rf"rules\.yaml: {message}"):
        rules(text)


def test_tiles_cover_all_but_what_is_wholly_ignored():
    lines = [[[x, 0], [x, 3]] for x in [*range(50), 1000]]
    tiles = list(
        cut_tiles(
            Drawing.from_lines(lines, label=[33] * 50 + [IGNORE], source=range(51), metres_per_unit=1.0)
        )
    )
    assert set(np.concatenate([tile.source for tile in tiles])) == set(range(50))
    assert len(tiles) == 4
    for tile in tiles:
        assert tile.frame[0] <= tile.bounds[0] <= tile.bounds[2] <= tile.frame[2] <= tile.frame[0] + 20
