import numpy as np
import pytest
import shapely
from houses import AREAS, BODY, DOOR, GAPS, INNER, OUTER, WINDOW, door, edges, house, measured, part
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from cadvision.analysis.takeoff.room_words import could_name, is_outdoors, split_area
from cadvision.datasets.plans.regions import hatch
from cadvision.structures.classes import BACKGROUND, FLOORPLANCAD, ClassTable
from cadvision.structures.drawing import Drawing
from cadvision.structures.plan import Plan
from cadvision.structures.scale import Scale
from cadvision.structures.sheet import Paper, Sheet, Text
from cadvision.structures.summary import Summary
from cadvision.structures.view import OTHER, PLAN, View

PAPER = Paper((-5, -5, 15, 15))


def areas(plan):
    return sorted(room.area_m2 for room in plan.rooms)


def wall_totals(plan):
    return np.array([row[1:] for row in Summary.of(plan).whole.wall_totals], float)


def assert_is_the_house(plan, tolerance=0.005):
    assert [opening.width_m for opening in plan.openings] == approx([0.9, 1.0, 1.5], abs=tolerance)
    assert areas(plan) == approx(AREAS, rel=tolerance)
    assert wall_totals(plan) == approx(np.array([[1, 0.3, 26, 23.5], [0, 0.1, 5, 4.1]]), abs=4 * tolerance)


def without(lines, *points):
    """Less those that pass through any of the points."""
    return lines[shapely.distance(shapely.linestrings(lines), shapely.multipoints(points)) > 1e-6]


def test_openings_know_their_wall_their_rooms_and_their_swing():
    plan = measured(house())
    inner, front, window, table = plan.symbols
    assert_is_the_house(plan)
    assert [s["opening_m"] for s in plan.symbols] == [0.9, 1.0, 1.5, None]
    assert [s["width_m"] for s in plan.symbols] == [0.9, 1.0, 1.5, 1.0]
    assert [s["rooms"] for s in plan.symbols] == [[0, 1], [1], [1], [0]]
    assert [(s["hinge"], s["opens_into"]) for s in (inner, front, window)] == [
        ("left", 1),
        ("left", 1),
        ("", None),
    ]
    assert [plan.walls[s["wall"]].thickness_m for s in (inner, front, window)] == [0.1, 0.3, 0.3]
    assert np.sort(plan.openings[0].jambs, 0) == approx(np.array([[3, 1], [3, 1.9]]), abs=1e-3)
    assert (plan.rooms[0].symbols, plan.rooms[0].perimeter_m) == ([table["id"]], approx(15))


@settings(max_examples=12)
@given(st.floats(0, 6.3), st.booleans(), st.booleans(), st.sampled_from([0.001, 0.0254, 1.0]))
def test_the_take_off_is_the_same_however_the_plan_lies(angle, mirrored, y_down, unit):
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    drawing = house().transform(turn * [1, -1 if mirrored else 1] / unit, (3e5, -7e4))
    plan = measured(drawing.replace(metres_per_unit=unit, y_down=y_down))
    assert_is_the_house(plan)
    assert plan.openings[0].hinge == ("left" if mirrored == y_down else "right")


JAMBS = [(3, 1), (3, 1.9), (4, 5), (5.5, 5), (5, 0), (6, 0)]
STYLES = {
    "pasted twice": [part(BODY), part(edges(BODY)[:, ::-1])],
    "layered": [part(BODY), part(BODY.buffer(-0.03, join_style="mitre"))],
    "filled, and half missed": [part(edges(BODY)[::2], filled=True), part(edges(BODY)[1::2], 0, filled=True)],
    "in overlapping pieces": [part(OUTER - GAPS), part(INNER - GAPS)],
    "open at the jambs": [part(without(edges(BODY), *JAMBS))],
    "hatched as wall": [part(BODY), part(hatch(BODY, 0.1, np.pi / 4).strokes[:, :4].reshape(-1, 2, 2))],
    "run through its openings": [part(OUTER | INNER), part(BODY)],
    "with a face missed": [part(without(edges(BODY), (0.15, 2))), part([[(0.15, 0.15), (0.15, 4.85)]], 0)],
    "with a stray line": [part(BODY), part([[(3.05, 3), (6.5, 3)]])],
    "with a worktop": [part(BODY), part([[(3.05, 3.9), (7.85, 3.9)]])],
    "with the edge of paving": [
        part(BODY),
        part(shapely.LineString([(8.15, 0), (12, 0), (12, 5), (8.15, 5)])),
    ],
    "with a section line": [part(BODY), part([[(-3, 4.55), (11, 4.55)]])],
    "with dimension lines": [part(BODY), part([[(0, -2), (8, -2)], [(0, -2.3), (8, -2.3)]])],
}


@pytest.mark.parametrize("style", STYLES)
def test_walls_measure_the_same_however_they_are_drawn_or_mistaken(style):
    assert_is_the_house(measured(house(*STYLES[style])))


def test_a_traced_plan_with_shaky_lines():
    lines = edges(shapely.segmentize(BODY, 1.0))
    lines = lines + np.random.default_rng(0).normal(0, 0.003, lines.shape)
    assert_is_the_house(measured(house(part(lines, width=0.02)), paper=PAPER), 0.03)


def test_on_paper_a_fine_line_among_solid_walls_is_no_wall():
    plan = measured(house(part(BODY, filled=True), part([[(3.05, 3), (7.85, 3)]], width=0.01)), paper=PAPER)
    assert_is_the_house(plan)


def test_single_lines_are_walls_of_no_thickness():
    lines = (shapely.box(0, 0, 8, 5).boundary | shapely.LineString([(3, 0), (3, 5)])) - GAPS
    plan = measured(house(part(lines)))
    assert areas(plan) == approx([15, 25], rel=0.002)
    assert wall_totals(plan) == approx(np.array([[1, 0, 26, 23.5], [0, 0, 5, 4.1]]), abs=0.03)


@pytest.mark.parametrize("thick", [0.75, 1.05])
def test_a_thick_wall_is_no_room(thick):
    plan = measured(part(shapely.box(-thick, -thick, 6 + thick, 5 + thick) - shapely.box(0, 0, 6, 5)))
    assert areas(plan) == approx([30])
    assert wall_totals(plan) == approx(np.array([[1, thick, 22 + 4 * thick, 22 + 4 * thick]]))


def test_a_window_that_took_in_some_wall_ends_at_its_own_jambs():
    lines = [[(3.7, y), (5.8, y)] for y in (4.85, 5.15)] + [[(x, 4.85), (x, 5.15)] for x in (4, 5.5)]
    walls = without(edges(OUTER - shapely.box(3.7, 4, 5.8, 6)), (3.7, 5), (5.8, 5))
    plan = measured(Drawing.concatenate([part(walls), part(lines, WINDOW, 0)]))
    assert (plan.symbols[0]["opening_m"], areas(plan)) == (1.5, approx([7.7 * 4.7]))


def test_a_curved_wall():
    ring = [shapely.Point(0, 0).buffer(radius, 64) for radius in (4.1, 3.9)]
    plan = measured(part(ring[0] - ring[1]))
    assert areas(plan) == approx([np.pi * 3.9**2], rel=0.005)
    assert wall_totals(plan) == approx(np.array([[1, 0.2, 8 * np.pi, 8 * np.pi]]), rel=0.015)


def test_a_doorway_without_a_leaf_parts_two_rooms_but_a_wide_gap_does_not():
    plan = measured(part((OUTER | INNER) - shapely.box(2.9, 1, 3.1, 1.9)))
    assert (areas(plan), wall_totals(plan)[1]) == (approx(AREAS), approx([0, 0.1, 5, 4.1], abs=1e-3))
    assert len(measured(part((OUTER | INNER) - shapely.box(2.9, 1, 3.1, 4))).rooms) == 1


@pytest.mark.parametrize(
    "hole", [shapely.box(-1, 1, 1, 4), shapely.box(-1, -1, 0.7, 0.7)], ids=["side", "corner"]
)
def test_a_piece_of_outer_wall_that_is_missing_loses_no_room(hole):
    assert areas(measured(house(part(BODY - hole)))) == approx(AREAS, rel=0.005)


def test_rooms_that_a_door_joins_stay_two_where_their_wall_has_a_ragged_hole():
    hole = shapely.Polygon([(2.9, 3), (3.1, 3.35), (3.1, 4.05), (2.9, 3.7)])
    assert areas(measured(house(part(BODY - hole)))) == approx(AREAS, rel=0.02)


def test_a_column_closes_a_corner_and_a_pier_adds_no_wall():
    column, pier = shapely.box(-0.3, -0.3, 0.3, 0.3), shapely.box(7.6, 2, 8, 2.8)
    plan = measured(house(part((BODY | pier).boundary - column), part(column, BACKGROUND)))
    assert areas(plan) == approx([AREAS[0] - 0.15**2, AREAS[1] - 0.25 * 0.8], rel=0.001)
    assert wall_totals(plan)[:, 2] == approx([26, 5], abs=0.02)


def test_a_garden_is_no_room():
    fence = shapely.box(-4, -4, 12, 9) - shapely.box(-3.8, -3.8, 11.8, 8.8)
    plan = measured(house(part(BODY), part(fence)))
    assert areas(plan) == approx(AREAS, rel=0.001)
    assert wall_totals(plan)[:, :2].tolist() == [[1, 0.3], [1, 0.2], [0, 0.1]]


def test_two_leaves_are_one_double_door_and_a_leaf_and_its_swing_one_door():
    walls = part(OUTER - shapely.box(1, -1, 2.6, 1) - shapely.box(5, -1, 6, 1))
    leaves = [door((1, 0.15), (1.8, 0.15), (1, 0.95), 0), door((2.6, 0.15), (1.8, 0.15), (2.6, 0.95), 1)]
    plan = measured(Drawing.concatenate([walls, *leaves, door((6, 0.15), (5, 0.15), (6, 1.15), 2, 3)]))
    found = [(symbol["class"], symbol["opening_m"], symbol["hinge"]) for symbol in plan.symbols]
    assert found == [("double door", 1.6, "both"), ("single door", 1.0, "left")]


@pytest.mark.parametrize(("length", "doors"), [(0.88, [("single door", 0.9, "left")]), (1.5, [])])
def test_a_line_at_a_jamb_is_a_door_if_it_would_fill_the_gap(length, doors):
    walls, leaf = (
        part((OUTER | INNER) - shapely.box(2.9, 1, 3.1, 1.9)),
        shapely.box(3.05, 1, 3.05 + length, 1.04),
    )
    plan = measured(Drawing.concatenate([walls, part(leaf, BACKGROUND)]))
    assert [(symbol["class"], symbol["opening_m"], symbol["hinge"]) for symbol in plan.symbols] == doors
    assert all(symbol["bbox"] == approx([3, 1, 3.93, 1.9]) for symbol in plan.symbols)


def test_a_post_on_its_own_is_no_door():
    plan = measured(house(part(BODY), part(shapely.box(6, 3, 6.05, 3.1), DOOR, 9)))
    assert [symbol["id"] for symbol in plan.symbols] == [0, 1, 2, 3]


def test_doors_either_side_of_a_pier_stay_two():
    walls = part(OUTER - shapely.box(1, -1, 1.8, 1) - shapely.box(1.92, -1, 2.72, 1))
    leaves = [door((1, 0.15), (1.8, 0.15), (1, 0.95), 0), door((2.72, 0.15), (1.92, 0.15), (2.72, 0.95), 1)]
    assert [s["opening_m"] for s in measured(Drawing.concatenate([walls, *leaves])).symbols] == [0.8, 0.8]


def test_names_numbers_areas_and_marks_come_from_the_text():
    lines = {"Master": (1.5, 4.2), "bedroom": (1.5, 3.9), "1.04": (1.5, 3.6), "13,2 m²": (1.5, 3.3)}
    lines |= {
        "Kitchen": (6, 3),
        "20.0 m2": (6, 2.7),
        "tiled floor": (4.5, 2.4),
        "2600": (7, 1),
        "+0.15": (7, 4),
    }
    lines |= {"D2": (2.5, 1.4), "W-1": (4.7, 5.8), "M-5": (5.5, -0.6), "D9": (7, -3)}
    drawing = house()
    plan = Plan.of(Sheet(drawing, [Text(text, centre, 0.2) for text, centre in lines.items()]))
    plan = measured(plan)
    found = [(room.number, room.name, room.printed_area_m2, room.differs_from_print) for room in plan.rooms]
    assert found == [("1.04", "Master bedroom", 13.2, False), ("", "Kitchen", 20, True)]
    assert [symbol["mark"] for symbol in plan.symbols] == ["D2", "M-5", "W-1", ""]
    assert "Kitchen (22.6 m², printed 20.0 m²)" in plan.warnings[0]


def test_a_blocks_attribute_outranks_a_tag_and_a_balcony_is_no_floor_area():
    drawing = house()
    drawing = drawing.replace(insert=np.where(drawing.symbol == 0, 0, -1), insert_parents=np.array([-1]))
    texts = [Text("D2", (2.7, 1.4), 0.2), Text("17", (9, 9), 0.2, insert=0, tag="DOOR_NO")]
    plan = measured(drawing, texts=[*texts, Text("阳", (1, 4), 0.2), Text("台", (1, 3.7), 0.2)])
    assert (plan.symbols[0]["mark"], plan.rooms[0].name) == ("17", "阳台")
    assert Summary.of(plan).whole.floor_area_m2 == approx(AREAS[1])


@pytest.mark.parametrize(
    ("text", "area"),
    [
        ("S=12,50", 12.5),
        ("mq=8.30", 8.3),
        ("1,200 SF", 111.48),
        ("14.2㎡", 14.2),
        ("2.5 mm²", None),
        ("3.2 m", None),
    ],
)
def test_printed_areas(text, area):
    assert split_area(text, False)[1] == (approx(area, abs=0.01) if area else None)


def test_what_names_a_room():
    assert [could_name(text) for text in ("W.C", "Bed 2", "H=2280", "120x120", "UP")] == [1, 1, 0, 0, 0]
    assert [is_outdoors(text) for text in ("Terrasse", "Garden room", "Hall")] == [True, False, False]


def test_each_plan_is_measured_at_its_own_scale_and_other_views_not_at_all():
    parts = [house().transform(size * np.eye(2), (x, 0)) for size, x in ((1, 0), (2, 20), (1, 50))]
    parts = [p.replace(symbol=np.where(p.symbol < 0, -1, p.symbol + 4 * k)) for k, p in enumerate(parts)]
    scales = [None, Scale(0.5, "0.5 m", "as given", True), None]
    views = [View(k, [PLAN, PLAN, OTHER][k], tuple(parts[k].bounds), "", scales[k]) for k in range(3)]
    plan = Plan.of(Sheet(Drawing.concatenate(parts)))
    plan = measured(plan.replace(views=views, view_of=np.arange(3).repeat(len(parts[0]))))
    assert [(room.id, room.view) for room in plan.rooms] == [(0, 0), (1, 0), (2, 1), (3, 1)]
    assert [room.area_m2 for room in plan.rooms] == approx(AREAS * 2)
    assert (plan.symbols[4]["rooms"], plan.walls[plan.symbols[4]["wall"]].view) == ([2, 3], 1)


def test_a_users_classes_take_part_only_if_they_are_named_as_walls_and_openings():
    def relabelled(wall, opening):
        names = {"wall": wall, "single door": opening}
        rows = [row | dict(name=names.get(row["name"], row["name"])) for row in FLOORPLANCAD.to_plain()]
        return measured(
            house().replace(classes=ClassTable.from_plain([r for r in rows if r["name"] != "curtain wall"]))
        )

    assert_is_the_house(relabelled("Brick walls", "fire_door"))
    plan = relabelled("wall trunking", "door bell")
    assert not (plan.walls or plan.rooms or plan.openings)
    assert [symbol["opening_m"] for symbol in plan.symbols] == [None] * 4


@pytest.mark.filterwarnings("error")
@settings(max_examples=40)
@given(st.integers(0, 10_000), st.integers(0, 40), st.sampled_from([0.01, 1, 6, 300]), st.booleans())
def test_any_scribble_gives_a_sound_take_off(seed, count, size, on_paper):
    rng = np.random.default_rng(seed)
    lines = rng.integers(0, 9, (count, 2, 2)) * size / 8
    label = rng.choice([BACKGROUND, DOOR, WINDOW, 33, 33, 34], count)
    symbol = np.where(np.isin(label, [DOOR, WINDOW]), label + rng.integers(0, 3, count), -1)
    drawing = part(lines, label, symbol, filled=rng.random(count) < 0.2, width=rng.choice([0, 0.05], count))
    plan = measured(drawing, paper=PAPER if on_paper else None)
    assert all(shapely.Polygon(room.polygon, room.holes).is_valid for room in plan.rooms)
    assert all(0 <= wall.openings_m <= wall.length_m + 1e-9 for wall in plan.walls)
    assert all(np.isfinite(opening.jambs).all() for opening in plan.openings)
