from types import SimpleNamespace

import numpy as np
import pytest

from cadvision.analysis.name_words import DOORS, WINDOWS, classes_named
from cadvision.analysis.names import tipped
from cadvision.analysis.request import Request
from cadvision.analysis.spotting import SpotSymbols
from cadvision.analysis.user_rules import ApplyRules
from cadvision.io.readers.rules import read_rules
from cadvision.models.spotting import VotingGrouper
from cadvision.structures.classes import FLOORPLANCAD
from cadvision.structures.drawing import Drawing
from cadvision.structures.plan import Plan
from cadvision.structures.sheet import Sheet, Text

DOOR, SLIDING, WINDOW, CHAIR, TABLE, WALL = 1, 3, 7, 13, 14, 33


def lines(count, step=5, **fields):
    return Drawing.from_lines(
        [[[step * i, 0], [step * i + 1, 0]] for i in range(count)], metres_per_unit=1.0, **fields
    )


def scores_of(*rows):
    scores = np.zeros((len(rows), len(FLOORPLANCAD)), np.float32)
    for row, shares in zip(scores, rows):
        row[list(shares)] = list(shares.values())
    return scores


@pytest.mark.parametrize(
    "name", ["A-DOOR", "PORTA", "Tür", "TÜREN", "门", "двери", "core$0$Doors_01", "WC door"]
)
def test_doors_are_known_in_many_languages(name):
    assert set(DOORS) <= classes_named(name)


@pytest.mark.parametrize(
    ("name", "classes"),
    [
        ("Fenêtres", WINDOWS),
        ("SlidingWindow", WINDOWS),
        ("门窗", DOORS + WINDOWS),
        ("Curtain Wall", ["curtain wall"]),
        ("Außenwände", ["wall"]),
        ("A-DOOR-IDEN", ["background"]),
        ("Structures", []),
        ("outdoor", []),
        ("bedroom", []),
        ("doors|0", []),
    ],
)
def test_a_name_means_its_most_exact_word_and_no_part_of_another(name, classes):
    assert classes_named(name) == set(classes)


def test_a_name_tips_a_doubt_and_leaves_a_certainty():
    scores = scores_of({DOOR: 1}, {DOOR: 1}, {DOOR: 1}, {DOOR: 0.3, WALL: 0.7}, {DOOR: 0.02, WALL: 0.98})
    assert tipped(scores, lines(5, layer_names=["A-DOOR"])).argmax(1).tolist() == [DOOR] * 4 + [WALL]


def test_a_layer_counts_for_less_when_the_model_disagrees_with_most_of_it():
    scores = scores_of(*[{WALL: 1}] * 4, {DOOR: 0.3, WALL: 0.7})
    assert tipped(scores, lines(5, layer_names=["A-DOOR"])).argmax(1).tolist() == [WALL] * 5


def test_an_unnamed_block_takes_the_name_of_the_one_around_it():
    drawing = lines(2, insert=[1, -1], insert_names=["Stuhl", "*U3"], insert_parents=np.array([-1, 0]))
    assert tipped(scores_of(*[{CHAIR: 0.4, TABLE: 0.6}] * 2), drawing).argmax(1).tolist() == [CHAIR, TABLE]


def test_a_tag_chooses_between_door_and_window_and_makes_neither():
    scores = scores_of(*[{SLIDING: 0.4, WINDOW: 0.6}] * 2, {SLIDING: 0.4, WALL: 0.6})
    tags = [Text("D2", (0.5, 0.6), 0.2), Text("D3", (10.5, 0.6), 0.2)]
    assert tipped(scores, lines(3), tags).argmax(1).tolist() == [SLIDING, WINDOW, WALL]


@pytest.mark.parametrize(("ignore_names", "label"), [(False, WALL), (True, 0)])
def test_names_can_be_ignored(ignore_names, label):
    found = scores_of({WALL: 0.45, 0: 0.55}), np.zeros((1, 4))
    model = SimpleNamespace(classes=FLOORPLANCAD, grouper=VotingGrouper(), place=lambda drawing: drawing)
    model.score, model.spot = lambda *_: found, lambda drawing, _: model.grouper(drawing, *found)
    plan = Plan.of(Sheet(lines(1, layer_names=["Walls"])))
    assert SpotSymbols()(plan, Request(model, ignore_names=ignore_names)).drawing.label.tolist() == [label]


def ruled(tmp_path, drawing, text):
    (tmp_path / "rules.yaml").write_text(text)
    return ApplyRules()(Plan.of(Sheet(drawing)), Request(None, rules=read_rules(tmp_path / "rules.yaml")))


def test_rules_outrank_the_model_and_may_bring_classes_of_their_own(tmp_path):
    drawing = lines(
        4, layer=[0, 1, 2, 3], layer_names="abcd", label=[WALL, CHAIR, CHAIR, 0], symbol=[-1, 0, 1, -1]
    )
    text = "things: [socket]\nstuff: [wall]\nlayers: {a: socket, b: wall, c: ignore}"
    found = ruled(tmp_path, drawing, text).drawing
    assert [found.classes.names[label] for label in found.label] == ["socket", "wall", "chair", "background"]
    assert found.symbol.tolist() == [1, -1, 0, -1]


def test_rules_keep_touching_symbols_apart_and_leave_no_scrap_to_count_again(tmp_path):
    drawing = lines(4, step=1, layer=[0, 0, 0, 1], layer_names="ab", label=DOOR, symbol=[0, 1, 1, 1])
    found = ruled(tmp_path, drawing, "layers: {a: single door}").drawing
    assert (found.label.tolist(), found.symbol.tolist()) == ([DOOR] * 3 + [0], [0, 1, 1, -1])


def test_rules_that_match_nothing_say_so(tmp_path):
    assert "No rule" in ruled(tmp_path, lines(1), "layers: {a: wall}").notes[0]
