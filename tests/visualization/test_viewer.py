"""The HTML viewer, driven in a real Chromium."""

import io
import shutil

import numpy as np
import pytest
from drawings import result_of, spotted_room
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from cadvision.structures.classes import ClassTable
from cadvision.structures.drawing import Drawing

DOOR_RED = (0xE6, 0x19, 0x4B)


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a result, and afterwards checks that the page raised nothing and fetched nothing."""
    page, faults, requests = browser.new_page(viewport=dict(width=1000, height=600)), [], []
    page.emulate_media(reduced_motion="reduce")
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: requests.append(request.url))

    def show(drawing, source="plan.dxf", **sheet):
        (path,) = result_of(drawing, source, **sheet).save(tmp_path, "html", "plan")
        page.goto(path.as_uri())
        return page

    yield show
    page.close()
    assert (faults, len(requests)) == ([], 1)


def red_pixels(page):
    page.evaluate("new Promise(requestAnimationFrame)")
    pixels = np.asarray(Image.open(io.BytesIO(page.locator("main").screenshot())).convert("RGB"), int)
    return (np.abs(pixels - DOOR_RED).max(2) < 60).sum()


def on_screen(page, x, y):
    """Where a point of the room, in metres, is in the window."""
    view, box = page.evaluate("panel.stage.view"), page.locator("main").bounding_box()
    centre = np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])
    return (centre + view["zoom"] * np.array([x - 2.5 - view["x"], 2 - y - view["y"]])).tolist()


def test_filters_and_colours_change_the_picture_and_the_counts(show):
    page = show(spotted_room())
    amounts, both = page.locator("#legend .amount"), red_pixels(page)
    expect(amounts).to_have_text(["2", "34.4 m"])
    page.fill("#score", "0.5")
    expect(amounts).to_have_text(["1", "34.4 m"])
    expect(page.locator("#rows .name")).to_have_text(["single door 0"])
    assert 0.4 * both < red_pixels(page) < 0.6 * both
    page.get_by_role("checkbox").first.uncheck()
    assert red_pixels(page) == 0
    page.click("#show-all")
    page.fill("#score", "0")
    assert red_pixels(page) == both
    page.locator(".choice label").last.click()
    assert red_pixels(page) < 0.6 * both


def test_pan_zoom_click_and_fly(show):
    page = show(spotted_room())
    door, zoom = on_screen(page, 4.2, 0.5), page.evaluate("panel.stage.view.zoom")
    page.mouse.move(*door)
    page.mouse.wheel(0, -300)
    page.wait_for_function(f"() => panel.stage.view.zoom > {1.5 * zoom}")
    np.testing.assert_allclose(on_screen(page, 4.2, 0.5), door, atol=2)
    page.mouse.down()
    page.mouse.move(door[0] - 200, door[1] - 100, steps=3)
    page.mouse.up()
    expect(page.locator("#details")).to_be_hidden()
    page.mouse.click(door[0] - 200, door[1] - 100)
    expect(page.locator("#details")).to_contain_text("single door 1")
    expect(page.locator("#details")).to_contain_text("0.90 × 0.90 m")
    page.locator("#rows button").first.click()
    page.wait_for_function("() => Math.hypot(panel.stage.view.x + 1.55, panel.stage.view.y - 1.35) < 0.01")
    page.mouse.click(*on_screen(page, 2, 0))
    expect(page.locator("#details dd")).to_have_text(["5.00 m", "WALL"])


def test_the_keyboard_works_wherever_the_focus_is(show):
    page = show(spotted_room())
    page.locator("#rows button").first.press("Enter")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#details")).to_contain_text("single door 1")
    page.locator("#score").press("Escape")
    expect(page.locator("#details")).to_be_hidden()
    page.keyboard.press("F")
    page.wait_for_function("() => Math.hypot(panel.stage.view.x, panel.stage.view.y) < 1e-6")


def test_another_screens_pixel_ratio_keeps_the_scale(show):
    page = show(spotted_room())
    before = red_pixels(page)
    page.evaluate("() => { window.devicePixelRatio = 2; panel.update(); }")
    assert red_pixels(page) == before


def test_names_are_shown_as_text(show):
    name = "</script><img src=x><!-- $style 墙"
    classes = ClassTable.from_plain([dict(name=name, thing=True, colour="#336699", radius=1)])
    fields = dict(label=1, symbol=0, layer_names=[name], classes=classes, metres_per_unit=1.0)
    page = show(Drawing.from_lines([[[0, 0], [1, 1]]], **fields), "<i>.dxf", warnings=[name])
    page.locator("#rows button").click()
    for selector in ("#legend", "#warnings", "#details dl"):
        expect(page.locator(selector)).to_contain_text(name)
    assert (page.title(), page.locator("img, i").count()) == ("<i>.dxf", 0)


def test_a_large_plan_moves_without_being_redrawn(show):
    corners = np.random.default_rng(0).uniform(0, 100, (5000, 1, 1, 2))
    lines = (corners + np.random.default_rng(1).random((5000, 10, 2, 2))).reshape(-1, 2, 2)
    page = show(Drawing.from_lines(lines, label=1, symbol=np.arange(50_000) // 10, metres_per_unit=1.0))
    expect(page.locator("#summary")).to_have_text("5,000 symbols · 50,000 primitives")
    assert page.locator("#rows button").count() < 50
    stale = """async () => {
        await new Promise(requestAnimationFrame);
        panel.stage.move(1.1);
        await new Promise(requestAnimationFrame);
        return panel.stage.still.view !== panel.stage.view;
    }"""
    assert page.evaluate(stale)
    page.wait_for_function("() => panel.stage.still.view === panel.stage.view")


def test_an_empty_drawing(show):
    page = show(Drawing.from_lines(np.zeros((0, 2, 2)), metres_per_unit=1.0))
    expect(page.locator("#summary")).to_have_text("0 symbols · 0 primitives")
