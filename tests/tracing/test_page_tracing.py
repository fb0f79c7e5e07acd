import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from pages import Page, room, scanned
from scipy import ndimage

from cadvision.tracing.moments import Moments
from cadvision.tracing.page import trace_page
from cadvision.tracing.skeleton import branches, link_pixels, thin


def traced(pixels, shortest=0):
    drawing = trace_page(pixels).drawing
    return drawing.take(drawing.lengths > shortest)


def sorted_ends(drawing):
    """Rows of x0, y0, x1, y1, whichever way each was traced."""
    rows = [sorted(ends, key=sum) for ends in drawing.ends.tolist()]
    return np.array(sorted(rows, key=lambda row: np.round(np.divide(row, 4)).tolist())).reshape(-1, 4)


def circle_of(drawing):
    (centre,), (spoke,), _ = drawing.arcs
    return [*centre, np.hypot(*spoke)]


@given(st.floats(0, np.pi), st.floats(0, 1), st.floats(1.2, 4))
def test_a_line_is_found_within_a_fraction_of_a_pixel(angle, shift, width):
    along, middle = np.array([np.cos(angle), np.sin(angle)]), 60 + shift
    found = traced(Page(120, 120).line(middle - 45 * along, middle + 45 * along, width=width).pixels())
    assert found.is_arc.tolist() == [False]
    assert abs((found.ends[0] - middle) @ (along[::-1] * (1, -1))).max() < 0.5
    assert (found.midpoints[0] - middle) @ (along[::-1] * (1, -1)) == pytest.approx(0, abs=0.2)
    assert found.lengths[0] == pytest.approx(90, abs=3)


@given(st.floats(20, 70), st.floats(0, 6.28), st.floats(1.4, 4.5))
def test_an_arc_keeps_its_centre_radius_and_sweep(radius, start, sweep):
    found = traced(scanned(Page(160, 160).arc((80.3, 79.6), radius, start, sweep).pixels()), 8)
    assert circle_of(found) == pytest.approx([80.3, 79.6, radius], abs=1)
    assert found.sweep * radius == pytest.approx([sweep * radius], abs=5)


def test_a_circle_is_closed():
    found = traced(Page().arc((100.5, 90.25), 30, 0, 2 * np.pi).pixels())
    assert found.is_closed.tolist() == [True]
    assert circle_of(found) == pytest.approx([100.5, 90.25, 30], abs=0.15)


def speckled(pixels):
    flipped = np.random.default_rng(0).random(pixels.shape) < 0.003
    return np.where((pixels > 160) ^ flipped, 255, 0).astype(np.uint8)


def shadowed(pixels):
    shade = cv2.GaussianBlur(np.where(np.arange(320) < 230, 0.45, 1)[None], (0, 0), 12)
    return (pixels * shade).astype(np.uint8)


LOOKS = {
    "clean": lambda pixels: pixels,
    "dark ground": lambda pixels: 255 - pixels,
    "blue on black": lambda pixels: np.dstack([0 * pixels, 0 * pixels, 255 - pixels]),
    "yellow on white": lambda pixels: np.dstack([pixels | 255, pixels | 255, pixels]),
    "scanned": scanned,
    "very noisy": lambda pixels: scanned(pixels, 14),
    "faded": lambda pixels: 200 + pixels // 5,
    "one bit": speckled,
    "in shadow": shadowed,
}


@pytest.mark.parametrize("look", LOOKS)
def test_a_room_is_the_same_however_it_looks(look):
    found = traced(LOOKS[look](room().pixels()), 10)
    assert sorted_ends(found.take(~found.is_arc)) == pytest.approx(
        np.array(
            [
                [30, 30, 30, 200],
                [30, 30, 290, 30],
                [30, 200, 100, 200],
                [100, 130, 100, 200],
                [170, 200, 290, 200],
                [290, 30, 290, 200],
            ]
        ),
        abs=1,
    )
    assert circle_of(found) == pytest.approx([100, 200, 70], abs=1)


def test_a_fine_scan_keeps_its_own_pixels():
    found = traced(cv2.resize(room().pixels(), None, fx=8, fy=8, interpolation=cv2.INTER_CUBIC), 80)
    assert len(found) == 7
    assert found.bounds == pytest.approx(8 * np.array([30, 30, 290, 200]), abs=1)
    assert found.width == pytest.approx(16, rel=0.15)


@pytest.mark.parametrize("degrees", [-3, 0, 0.7])
def test_skew_is_told_and_left_in_the_coordinates(degrees):
    turn = np.exp(1j * np.radians(degrees))
    corners = 160 + 120j + turn * np.array([-120 - 80j, 120 - 80j, 120 + 80j, -120 + 80j, -120 - 80j])
    result = trace_page(scanned(Page().line(*np.c_[corners.real, corners.imag]).pixels()))
    assert np.degrees(result.skew) == pytest.approx(degrees, abs=0.05)
    assert abs((result.drawing.ends @ [1, 1j]).ravel() - corners[:, None]).min(1).max() < 0.4


def test_widths_are_measured():
    page = Page()
    for k, width in enumerate((1, 2, 3, 4)):
        page.line((20, 40 + 40 * k), (300, 42 + 40 * k), width=width)
    found = traced(page.pixels())
    assert found.width[np.argsort(found.midpoints[:, 1])] == pytest.approx([1, 2, 3, 4], abs=0.2)


@pytest.mark.parametrize("grey", [0, 150])
def test_a_solid_wall_gives_its_outline(grey):
    found = traced(room().box(60.25, 60.5, 250.75, 80.5, grey).pixels())
    wall = found.take(found.filled)
    assert sorted(wall.lengths) == pytest.approx([20, 20, 190.5, 190.5], abs=0.6)
    assert wall.bounds == pytest.approx([60.25, 60.5, 250.75, 80.5], abs=0.3)
    assert len(found) == 4 + 7


def test_a_line_shows_on_a_coloured_floor():
    found = traced(room().box(31, 31, 289, 110, 170).line((60, 70), (250, 70)).pixels())
    assert found.take(abs(found.midpoints[:, 1] - 70) < 5).bounds == pytest.approx([60, 70, 250, 70], abs=1)


def test_a_faint_hairline_survives_beside_a_heavy_line():
    page = Page().line((20, 100), (300, 102), width=4).line((20, 108), (300, 110), width=1, grey=150)
    assert sorted(traced(scanned(page.pixels(), 2), 250).midpoints[:, 1]) == pytest.approx(
        [101, 109], abs=0.3
    )


@pytest.mark.parametrize("spacing", [4, 5, 7])
def test_a_window_keeps_its_lines_and_parts_the_wall_at_its_jambs(spacing):
    page, rows = Page(), 100.3 + spacing * np.arange(4)
    for y, (left, right) in zip(rows, [(20, 300), (120, 200), (120, 200), (20, 300)]):
        page.line((left, y), (right, y), width=1.5)
    for x in (120, 200):
        page.line((x, rows[0]), (x, rows[-1]), width=1.5)
    found = traced(scanned(page.pixels(), 2), 40)
    assert sorted(found.lengths) == pytest.approx([80] * 4 + [100] * 4, abs=2.5)
    assert sorted(found.midpoints[found.lengths < 90, 1]) == pytest.approx(rows, abs=0.5)


def test_lines_run_whole_through_crossings():
    page = Page().line((20, 120), (300, 120)).line((100, 30), (100, 210), width=4).line((150, 40), (270, 200))
    assert sorted(traced(page.line((50, 120), (20, 150)).pixels()).lengths) == pytest.approx(
        [42, 180, 200, 280], abs=2.5
    )


@pytest.mark.parametrize(("dash", "gap"), [(2, 4), (4, 5), (8, 5), (14, 8)])
def test_a_dashed_swing_is_one_arc(dash, gap):
    page, starts = Page(), np.arange(0, 110 - dash, dash + gap)
    for start in starts:
        page.arc((100, 100), 70, start / 70, dash / 70, width=1.5)
    found = traced(scanned(page.pixels(), 2))
    assert found.lengths == pytest.approx([starts[-1] + dash], abs=4)
    assert circle_of(found) == pytest.approx([100, 100, 70], abs=2)


def test_a_narrow_doorway_is_not_taken_for_a_gap_between_dashes():
    page = Page()
    for far, near in ((20, 150), (300, 160)):
        page.line((far, 100), (near, 100), (near, 115), (far, 115))
    assert sorted(traced(page.pixels()).lengths) == pytest.approx([15, 15, 130, 130, 140, 140], abs=1.5)


@pytest.mark.parametrize("kind", ["blank", "grey noise", "black and white noise", "clouds"])
def test_what_is_no_drawing_gives_nothing(kind):
    noise = np.random.default_rng(0).random((600, 600), np.float32)
    clouds = (0.5 + 30 * (cv2.GaussianBlur(noise, (0, 0), 6) - 0.5)).clip(0, 1)
    pixels = {
        "blank": 1 + 0 * noise,
        "grey noise": noise,
        "black and white noise": noise > 0.5,
        "clouds": clouds,
    }
    assert not len(traced((255 * pixels[kind]).astype(np.uint8)))


@given(arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=40)))
def test_any_bytes_give_finite_strokes_near_the_page(pixels):
    drawing = trace_page(pixels, lettering=True).drawing
    assert (abs(drawing.boxes - 20) < 40).all()
    assert (drawing.lengths > 0).all()


@given(st.integers(0, 1000))
def test_thinning_keeps_the_parts_and_holes_and_branches_walk_it_all(seed):
    mask = np.pad(cv2.blur(np.random.default_rng(seed).random((40, 40)), (4, 4)) > 0.5, 1)
    skeleton = mask.copy()
    rows, columns = thin(skeleton)
    assert ndimage.label(skeleton, np.ones((3, 3)))[1] == ndimage.label(mask, np.ones((3, 3)))[1]
    assert ndimage.label(~skeleton)[1] == ndimage.label(~mask)[1]
    edges = link_pixels(skeleton, rows, columns)
    order, counts, _ = branches(edges, len(rows))
    assert set(order) >= set(np.flatnonzero(np.bincount(edges.ravel(), minlength=len(rows)) <= 2))
    for path in np.split(order, counts.cumsum()[:-1]):
        assert (abs(np.diff(columns[path] + 1j * rows[path])) < 1.5).all()


@given(st.integers(0, 1000), st.integers(1, 29))
def test_joined_moments_fit_the_circle_of_all_the_points(seed, cut):
    random = np.random.default_rng(seed)
    points = 9000 + 7000j + 50 * np.exp(1j * random.uniform(0, 1.5, 30))
    weights = random.uniform(0.2, 1, 30)
    parts = Moments.of(points, weights, np.array([cut, 30 - cut]))
    joined = parts.take([0]).joined(parts.take([1]))
    assert np.ravel(joined) == pytest.approx(np.ravel(Moments.of(points, weights, np.array([30]))))
    assert np.ravel(joined.circle()) == pytest.approx([9000 + 7000j, 50, 0], abs=1e-4)
