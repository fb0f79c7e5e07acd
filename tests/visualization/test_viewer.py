"""The HTML viewer in real browsers. What a user must be able to do anywhere runs on every device."""

from contextlib import closing
from dataclasses import replace
from functools import cache

import numpy as np
import pypdfium2
import pytest
from browsing import DESKTOP, PHONE, ChromiumViewer, FirefoxViewer, program
from corrections import spotted_kitchen
from drawings import result_of
from firefox import Firefox
from playwright.sync_api import sync_playwright

from cadvision.datasets.plans.plan import generate_building
from cadvision.geometry.symbols import with_symbols
from cadvision.io.readers.edits import read_edits
from cadvision.structures.classes import ClassTable
from cadvision.structures.drawing import Drawing
from cadvision.structures.sheet import Paper, Text
from cadvision.structures.summary import Summary

DOOR_RED, MARK_BLUE = "#e6194b", "#1a56db"
DOOR_0, DOOR_1, SEAT, FLOOR = (800, 600), (4200, 600), (2250, 2050), (3900, 2200)
KITCHEN = spotted_kitchen()
DEVICES = dict(desktop=DESKTOP, phone=PHONE)


def on(*devices):
    return pytest.mark.parametrize("viewer", devices, indirect=True)


everywhere = on("chromium desktop", "chromium phone", "firefox desktop", "firefox phone")


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    """Browsers and tabs are slow to open, so the tests share them."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"))
        yield cache(lambda name: ChromiumViewer(browser, DEVICES[name], tmp_path_factory.mktemp(name)))


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    with closing(Firefox(program("firefox"), tmp_path_factory.mktemp("firefox"))) as browser:
        yield lambda name: FirefoxViewer(browser, DEVICES[name], tmp_path_factory.mktemp(name))


@pytest.fixture
def viewer(request):
    browser, device = getattr(request, "param", "chromium desktop").split()
    tab = request.getfixturevalue(browser)(device)
    tab.faults.clear()
    yield tab.open(KITCHEN)
    tab.reset()
    assert tab.faults == []


def things(plan):
    return {total.kind.name: str(total.count) for total in plan.totals if total.kind.thing}


def make_socket(viewer, start, end):
    viewer.press("New symbol")
    viewer.drag(start, end)
    viewer.choose("New class…")
    viewer.write(" socket")
    viewer.press("Make it")


@everywhere
def test_corrections_are_counted_kept_saved_and_applied_alike(viewer):
    viewer.tap(*DOOR_1)
    viewer.choose("sliding door")
    assert (viewer.title, viewer.facts["Opening"]) == ("sliding door 1", "0.86 m")
    viewer.tap(*SEAT)
    viewer.press("Split")
    viewer.choose("chair")
    viewer.press("Split it")
    make_socket(viewer, (6200, 3150), (7200, 3800))
    assert "not counted" in viewer.text("#details")
    viewer.press("All like it")
    assert viewer.text("#message") == "4 copies made socket."
    viewer.tap(*DOOR_0)
    viewer.press("Reject")
    viewer.tap(*FLOOR)
    viewer.write("=Pantry, east")
    viewer.press("Rename")
    expected = {"sliding door": "1", "chair": "2", "socket": "4"}
    assert expected.items() <= viewer.counts.items() and "single door" not in viewer.counts

    viewer.page.reload()
    for _ in range(2):
        viewer.press("Undo")
    assert viewer.counts["single door"] == "1"
    for _ in range(2):
        viewer.press("Redo")
    plan = spotted_kitchen(read_edits(viewer.save("Edits, for spot --edits")))
    assert (things(plan), plan.rooms[0].name) == (expected, "=Pantry, east")
    rows = viewer.table("Symbols")
    assert sorted(row["class"] for row in rows) == sorted(symbol["class"] for symbol in plan.symbols)
    assert {row["rooms"] for row in rows} == {"'=Pantry, east"}
    keys = ("x_m", "y_m", "width_m", "depth_m", "rotation_deg")
    ours, theirs = (
        sorted([float(row[key]) for key in keys] for row in table if row["class"] in ("chair", "socket"))
        for table in (rows, plan.symbols)
    )
    np.testing.assert_allclose(np.array(ours)[:, :4], np.array(theirs)[:, :4], atol=0.01)


@on("chromium phone", "firefox phone")
def test_a_phone_hides_nothing_and_can_be_tapped(viewer):
    viewer.tap(*DOOR_1)
    assert viewer.box("#details")[1] >= viewer.box("main")[3] - 1
    small = """() => [...document.querySelectorAll("button, summary, select, .row label, #search, #score")]
        .filter(e => e.checkVisibility() && Math.min(e.offsetWidth, e.offsetHeight) < 44)
        .map(e => e.outerHTML)"""
    assert viewer.page.evaluate(small) == []
    assert viewer.page.evaluate("() => document.documentElement.scrollWidth") == 390
    marked = viewer.pixels_of(MARK_BLUE)
    viewer.press("Close")
    assert (viewer.title, viewer.pixels_of(MARK_BLUE)) == (None, marked)
    viewer.page.evaluate("() => byId('legend').scrollIntoView()")
    viewer.tap_window(*viewer.box("#legend .amount")[:2] + np.array([-12, 8]))
    assert viewer.texts("#legend .row:has(:not(:checked)[type=checkbox]) .name") == ["single door"]


def test_the_scale_its_doubt_and_what_is_left_out_are_stated(viewer):
    assert viewer.text("#scale-text") == "Scale: mm, from 2 door swings"
    assert "not sure" in viewer.text("#warnings") and "Set scale" in viewer.text("#warnings")
    assert viewer.text("#left-out") == "Not counted: Legend"
    assert viewer.table("Totals")[0]["scale_is_sure"] == "false"
    viewer.press("Set scale")
    viewer.tap(10, 3990)
    viewer.tap(4990, 3990)
    assert "reads 5.00 m" in viewer.text("#details")
    viewer.write("50.2")
    viewer.keys("Enter")
    assert (viewer.text("#scale-text"), viewer.text("#warnings")) == ("Scale: cm, as set in the viewer", "")
    assert (viewer.counts["1 room"], viewer.counts["wall centre lines"]) == ("1,656.0 m²", "172.0 m")
    viewer.tap(7200, 3200)
    viewer.press("Count it as a plan")
    assert (viewer.text("#left-out"), viewer.texts("#scope option")[1:]) == ("", ["Ground floor", "Legend"])
    plan = spotted_kitchen(read_edits(viewer.save("Edits, for spot --edits")))
    assert (plan.metres_per_unit, len(plan.plans)) == (0.01, 2)


def test_each_plan_has_its_totals_and_its_scale(viewer):
    own = replace(
        KITCHEN.views[1], kind="plan", scale=replace(KITCHEN.scale, metres_per_unit=0.01, name="cm")
    )
    viewer.open(KITCHEN.replace(views=[KITCHEN.views[0], own]))
    assert "Legend: cm" in viewer.text("#scale-text")
    make_socket(viewer, (6200, 3150), (7200, 3800))
    assert viewer.facts["Size"] == "4.07 m × 1.99 m"
    viewer.choose("Legend", "#scope")
    assert viewer.counts == {"socket": "1", "background": ""}
    viewer.press("show all")
    viewer.press("Views")
    viewer.page.locator("#rows button").first.click()
    assert viewer.facts["single door"] == "2"
    viewer.press("Leave it out")
    assert viewer.counts == {"socket": "1", "background": ""}


def test_the_take_off_is_the_one_that_the_other_writers_give(viewer):
    plan = with_symbols(generate_building(5, 1, surroundings=False))
    whole = Summary.of(plan).whole
    viewer.open(plan)
    schedule = [
        (row["mark"], row["class"], float(row["opening_m"]), int(row["count"]))
        for row in viewer.table("Schedule")
        if row["opening_m"]
    ]
    assert schedule == whole.schedule != []
    lengths = [float(row["net_length_m"]) for row in viewer.table("Walls")]
    assert lengths == pytest.approx([total.net_length_m for total in whole.wall_totals], abs=1e-3)
    assert sum(
        float(row["area_m2"]) for row in viewer.table("Rooms") if row["outdoor"] == "false"
    ) == pytest.approx(whole.floor_area_m2, abs=0.02)
    assert things(plan).items() <= viewer.counts.items()


def test_symbols_are_joined_and_blocks_are_corrected_together(viewer):
    viewer.tap(*DOOR_0)
    viewer.choose("folding door")
    viewer.press("All like it")
    assert viewer.counts["folding door"] == "2"
    viewer.press("Join")
    viewer.tap(*DOOR_1)
    viewer.choose("double door")
    viewer.press("Join them")
    assert (viewer.counts["double door"], viewer.facts["Primitives"]) == ("1", "4")
    assert viewer.facts["Opening"] == "not measured"
    viewer.press("New symbol")
    for point in ((2000, 2050), (2250, 1800), (2500, 2050), (2250, 2300)):
        viewer.tap(*point)
    viewer.choose("chair")
    viewer.press("Make it")
    assert (viewer.counts["chair"], viewer.counts["sofa"]) == ("1", "1")
    viewer.keys("a")
    assert viewer.counts["chair"] == "2" and "sofa" not in viewer.counts


def test_a_shape_inside_a_larger_symbol_is_no_copy(viewer):
    square = np.array([[[0, 0], [1, 0]], [[1, 0], [1, 1]], [[1, 1], [0, 1]], [[0, 1], [0, 0]]])
    lines = np.concatenate([square + np.array([x, 0]) for x in (0, 2, 4, 6)])
    drawing = Drawing.from_lines(lines, label=14, symbol=np.repeat([0, 1, 2, 2], 4), metres_per_unit=1.0)
    viewer.open(result_of(drawing, "tables.dxf").plan)
    viewer.tap(0.5, 0.5)
    viewer.keys("Delete", "a")
    assert viewer.text("#message") == "1 copy made background. Left alone: 2 inside larger symbols."
    assert viewer.counts["table"] == "1"


def test_a_corrected_result_carries_its_edits_and_unsaved_work_on(viewer):
    make_socket(viewer, (700, 3150), (1500, 3700))
    edits = read_edits(viewer.save("Edits, for spot --edits"))
    viewer.tap(*SEAT)
    viewer.press("Reject")
    viewer.open(spotted_kitchen(edits))
    assert viewer.text("#pending").startswith("1 correction, not yet saved")
    assert things(spotted_kitchen(read_edits(viewer.save("Edits, for spot --edits")))) == {
        "single door": "2",
        "socket": "1",
    }


def test_stepping_keeps_its_place(viewer):
    viewer.tap(*SEAT)
    viewer.press("least sure first")
    viewer.keys("ArrowDown")
    assert viewer.title == "single door 1"
    viewer.keys("c", "Escape", "Escape")
    viewer.page.focus("#score")
    viewer.keys("ArrowDown")
    assert (viewer.title, viewer.text("#score-value")) == ("sofa 2", "0.00")
    viewer.press("Show")
    viewer.press("Colour by symbol")
    viewer.keys("ArrowDown")
    assert (viewer.title, viewer.page.is_checked("[value=symbol]")) == ("single door 0", True)


def test_the_threshold_and_the_filters(viewer):
    both = viewer.pixels_of(DOOR_RED)
    viewer.page.fill("#score", "0.9")
    assert (viewer.counts["single door"], viewer.counts["sofa"]) == ("1", "0")
    assert 0.5 * both < viewer.pixels_of(DOOR_RED) < 0.9 * both
    viewer.tap(*DOOR_1)
    assert viewer.facts["Score"] == "0.40, under the threshold, so not counted"
    viewer.press("only sofa")
    assert viewer.texts("#legend .row:has(.link):has(:checked) .name") == ["sofa"]
    viewer.press("show all")
    viewer.keys("Escape", "Escape")
    assert (viewer.text("#score-value"), viewer.pixels_of(DOOR_RED)) == ("0.00", both)
    viewer.page.fill("#score", "0.5")
    viewer.press("reject 1")
    assert viewer.text("#summary").startswith("2 symbols")


def test_search(viewer):
    handle, wall = KITCHEN.symbols[2]["handles"][0], KITCHEN.drawing.handles[0]
    for words, found in {
        "door": ["single door 0", "single door 1"],
        "d2": ["single door 1"],
        "kitchen sofa": ["sofa 2"],
        "door 0": ["single door 0"],
        handle.lower(): ["sofa 2"],
        wall: ["wall, by handle"],
        "tiled": ["Tiled floor"],
    }.items():
        viewer.page.fill("#search", words)
        assert viewer.texts("#rows .name") == found


def test_moving_zooming_resizing_and_printing(viewer):
    door = viewer.at(*DOOR_1)
    viewer.page.mouse.move(*door)
    viewer.page.mouse.wheel(0, -300)
    viewer.page.wait_for_function("() => app.stage.camera.zoom > 0.16")
    np.testing.assert_allclose(viewer.at(*DOOR_1), door, atol=2)
    viewer.drag(DOOR_1, (5700, 2200))
    assert viewer.title is None
    viewer.tap(*DOOR_1)
    assert viewer.at(4500, 0)[0] < viewer.box("#details")[0]
    viewer.keys("f", "+", "+", "+")
    assert viewer.box("main")[0] < viewer.at(*DOOR_1)[0] < viewer.box("#details")[0]
    viewer.keys("Escape", "Escape", "f")
    viewer.page.set_viewport_size(dict(width=850, height=500))
    viewer.page.wait_for_function("() => app.stage.width < 600")
    assert viewer.at(0, 0)[0] > viewer.box("main")[0] and viewer.at(7500, 0)[0] < 850

    page = pypdfium2.PdfDocument(viewer.page.pdf())[0]
    red = np.abs(np.asarray(page.render(2).to_pil().convert("RGB"), int) - (230, 25, 75)).max(2) < 90
    height, width = np.ptp(np.argwhere(red[: int(2 * 72 * 150 / 25.4)]), 0)
    assert width / height == pytest.approx(4000 / 900, rel=0.05)


def test_results_lie_over_the_page_and_text_is_drawn(viewer):
    def render(side):
        return np.pad(np.full((50, 100, 3), 0, np.uint8), ((0, 50), (0, 100), (0, 0)), constant_values=255)

    drawing = Drawing.from_lines([[[0, 0], [200, 100]]], metres_per_unit=0.05, y_down=True)
    sheet = dict(paper=Paper((0, 0, 200, 100), render=render), texts=[Text("I", (150, 25), 30)])
    viewer.open(result_of(drawing, "scan.png", **sheet).plan)

    def greys():
        picture, corner = viewer.picture(), viewer.box("main")[:2]
        return [
            picture[*(viewer.at(*point) - corner).astype(int)[::-1], 1]
            for point in ((70, 10), (30, 80), (150, 25))
        ]

    assert greys() == pytest.approx([115, 255, 255], abs=4)
    for name in ("Show", "Original page", "Text", "Show"):
        viewer.press(name)
    assert greys() == pytest.approx([255, 255, 113], abs=4)


def test_names_are_shown_as_text(viewer):
    name = "</script><img src=x><!-- $style 墙"
    classes = ClassTable.from_plain([dict(name=name, thing=True, colour="#336699", radius=1)])
    fields = dict(label=1, symbol=0, layer_names=[name], classes=classes, metres_per_unit=1.0)
    viewer.open(result_of(Drawing.from_lines([[[0, 0], [1, 1]]], **fields), "<i>.dxf", warnings=[name]).plan)
    viewer.keys("ArrowDown")
    assert all(name in viewer.text(selector) for selector in ("#legend", "#warnings", "#details dl"))
    assert (viewer.page.title(), viewer.page.locator("img, i").count()) == ("<i>.dxf", 0)


def test_a_large_plan_moves_without_being_redrawn(viewer):
    corners = np.random.default_rng(0).uniform(0, 100, (2000, 1, 1, 2))
    lines = (corners + np.random.default_rng(1).random((2000, 10, 2, 2))).reshape(-1, 2, 2)
    drawing = Drawing.from_lines(lines, label=1, symbol=np.arange(20_000) // 10, metres_per_unit=1.0)
    viewer.open(result_of(drawing, "large.dxf").plan)
    assert viewer.text("#summary") == "2,000 symbols · 20,000 primitives"
    assert len(viewer.texts("#rows button")) < 50
    viewer.page.wait_for_function("() => app.stage.settled")
    stale = """async () => {
        app.stage.move(1.1);
        await new Promise(requestAnimationFrame);
        return app.stage.still.camera !== app.stage.camera;
    }"""
    assert viewer.page.evaluate(stale)
    viewer.page.wait_for_function("() => app.stage.still.camera === app.stage.camera")


def test_an_empty_drawing(viewer):
    viewer.open(result_of(Drawing.from_lines(np.zeros((0, 2, 2)), metres_per_unit=1.0), "empty.dxf").plan)
    assert viewer.text("#summary") == "0 symbols · 0 primitives"
