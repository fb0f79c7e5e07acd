import io
import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pages import Page, room, scanned
from PIL import Image

from cadvision.errors import CadvisionError
from cadvision.io.readers import page_numbers, read_sheet, scan
from cadvision.io.readers.scan import sheet_from_pixels

ROOM = Image.fromarray(room().pixels())
BOUNDS = [30, 30, 290, 200]
KINDS = {
    "png": ("RGBA", dict(format="PNG")),
    "jpg": ("RGB", dict(format="JPEG")),
    "bmp": ("P", dict(format="BMP")),
    "webp": ("RGB", dict(format="WEBP")),
    "tif": ("1", dict(format="TIFF", compression="group4")),
}


def encoded(kind):
    mode, options = KINDS[kind]
    ROOM.convert(mode, dither=Image.Dither.NONE).save(file := io.BytesIO(), **options)
    return file.getvalue()


@pytest.mark.parametrize("kind", KINDS)
def test_each_format_gives_the_same_sheet(kind, tmp_path):
    (path := tmp_path / f"plan.{kind}").write_bytes(encoded(kind))
    sheet = read_sheet(path)
    assert (len(sheet.drawing), sheet.drawing.is_arc.sum(), sheet.drawing.y_down) == (7, 1, True)
    assert sheet.drawing.bounds == pytest.approx(BOUNDS, abs=0.5)
    assert sheet.paper.box == (0, 0, 320, 240)
    assert sheet.paper.render(80).shape == (60, 80, 3)
    assert sheet.paper.render(4000)[30, 100].max() < 40


@pytest.mark.parametrize(("dpi", "metres"), [(300, 0.0254 / 300), (72, None), (144, None), (9600, None)])
def test_only_a_believable_resolution_gives_the_paper_a_size(dpi, metres, tmp_path):
    ROOM.save(tmp_path / "plan.jpg", dpi=(dpi, dpi))
    assert read_sheet(tmp_path / "plan.jpg").paper.metres_per_unit == pytest.approx(metres)


def test_a_fax_gets_square_pixels(tmp_path):
    ROOM.reduce((1, 2)).save(tmp_path / "fax.tif", dpi=(200, 100))
    sheet = read_sheet(tmp_path / "fax.tif")
    assert sheet.drawing.bounds == pytest.approx(BOUNDS, abs=0.7)
    assert sheet.paper.metres_per_unit == pytest.approx(0.0254 / 200)
    assert "320×240" in sheet.warnings[0]


def test_a_tiff_has_pages_and_a_blank_one_says_so(tmp_path):
    Image.new("L", (99, 99), 255).save(
        path := tmp_path / "set.tif", save_all=True, append_images=[ROOM.copy()]
    )
    blank, plan = (read_sheet(path, page) for page in page_numbers(path))
    assert (len(blank.drawing), blank.paper.lettering()) == (0, [])
    assert "no line drawing" in blank.warnings[0]
    assert (plan.page, plan.pages, len(plan.drawing), plan.warnings) == (2, 2, 7, [])


def test_the_limit_is_above_a0_at_400_dpi_and_holds(tmp_path, monkeypatch):
    assert scan.MAX_PIXELS > 841 * 1189 * (400 / 25.4) ** 2
    monkeypatch.setattr(scan, "MAX_PIXELS", 50_000)
    ROOM.save(tmp_path / "plan.png")
    with pytest.raises(CadvisionError, match=r"plan\.png: has over 50,000 pixels"):
        read_sheet(tmp_path / "plan.png")


@pytest.mark.parametrize("kind", KINDS)
@given(st.lists(st.tuples(st.floats(0, 1), st.integers(0, 255)), max_size=4), st.none() | st.floats(0, 1))
def test_a_damaged_file_is_read_or_refused_by_name(kind, tmp_path_factory, changes, kept):
    content = bytearray(encoded(kind))
    for place, value in changes:
        content[int(place**3 * (len(content) - 1))] = value  # mostly in the header
    path = tmp_path_factory.getbasetemp() / f"damaged.{kind}"
    path.write_bytes(content if kept is None else content[: int(kept * len(content))])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scan, "MAX_PIXELS", 1_000_000)
        try:
            assert np.isfinite(read_sheet(path).drawing.vertices).all()
        except CadvisionError as error:
            assert path.name in str(error)


def lettered():
    page = Page(520, 380).line((60, 60), (460, 60)).line((60, 120), (60, 350))
    for x in (60, 260, 460):
        page.line((x, 45), (x, 80)).line((x - 5, 65), (x + 5, 55), width=3)
    page.text("3600", (160, 45)).text("2.45", (360, 45)).text("900", (44, 220), degrees=90)
    page.text("KITCHEN", (260, 150), 20).text("12,5 m2", (260, 190)).text("1870", (490, 220), degrees=-90)
    return page.text("BEDROOM", (260, 300), 20).line((150, 270), (380, 335)).pixels()


@pytest.mark.parametrize("look", [scanned, np.invert])
def test_lettering_is_read_with_its_place_and_direction(look):
    sheet = sheet_from_pixels(look(lettered()), pixel=0.5)
    texts = {text.text.replace(" ", ""): text for text in sheet.paper.lettering()}
    assert set(texts) == {"3600", "2.45", "900", "KITCHEN", "12,5m2", "1870", "BEDROOM"}
    for text, centre, degrees in [("3600", (80, 22.5), 0), ("900", (22, 110), -90), ("1870", (245, 110), 90)]:
        assert texts[text].centre == pytest.approx(centre, abs=1)
        assert texts[text].height == pytest.approx(8, rel=0.2)
        assert np.degrees(texts[text].angle) == pytest.approx(degrees, abs=0.5)


def test_words_are_set_aside_but_dimension_lines_and_rows_of_chairs_stay():
    drawing = sheet_from_pixels(lettered()).drawing
    x, y = drawing.midpoints.T
    assert not ((abs(x - 260) < 80) & (abs(y - 150) < 15)).any()
    assert drawing.lengths[y < 80].max() == pytest.approx(400, abs=3)
    for tick in (60, 260, 460):
        assert drawing.take((y < 80) & (abs(x - tick) < 2)).bounds[1::2] == pytest.approx([45, 80], abs=2)

    page = Page()
    for x, width in ((40, 20), (68, 30), (106, 16), (130, 26)):
        page.line((x, 100), (x + width, 100), (x + width, 130), (x, 130), (x, 100))
    assert sheet_from_pixels(page.pixels()).drawing.lengths.sum() == pytest.approx(424, abs=4)


def test_a_tag_loses_its_word_and_keeps_its_frame():
    page = Page().text("CH2785", (160, 120), 20).line((85, 103), (235, 103), (235, 137), (85, 137), (85, 103))
    sheet = sheet_from_pixels(page.pixels())
    assert sorted(sheet.drawing.lengths) == pytest.approx([34, 34, 150, 150], abs=1)
    assert [text.text for text in sheet.paper.lettering()] == ["CH2785"]


def test_reading_lettering_leaves_no_trace_in_the_process_or_its_home(tmp_path):
    code = (
        "import logging, os, sys, numpy as np; from cadvision.tracing.recogniser import recognise;"
        "before = dict(os.environ); recognise(np.zeros((48, 64), np.uint8));"
        "assert os.environ == before and not logging.root.handlers and 'rapidocr' not in sys.modules"
    )
    environment = os.environ | {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    environment.pop("ORT_DISABLE_TELEMETRY", None)
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout + done.stderr, list(tmp_path.iterdir())) == (0, "", [])
