import numpy as np
import pypdfium2 as pdfium
import pytest
from pdfs import pdf

from cadvision.geometry.symbols import with_symbols
from cadvision.io.readers import read_sheet
from cadvision.structures.building import Opening, Room, Wall
from cadvision.structures.drawing import Drawing
from cadvision.structures.plan import Plan
from cadvision.structures.scale import Scale
from cadvision.structures.sheet import Paper, Sheet
from cadvision.structures.view import OTHER, View
from cadvision.visualization.legend import OPENING_COLOUR, WALL_COLOUR
from cadvision.visualization.pdf import write_pdf

SQUARE = np.array([[0, 0], [4000, 0], [4000, 3000], [0, 3000], [0, 0]], float)


def written(plan, folder):
    write_pdf(plan, folder / "plan.spotted.pdf")
    return pdfium.PdfDocument(folder / "plan.spotted.pdf")[0]


def words(page):
    return " ".join(page.get_textpage().get_text_range().split())


def places(page, colour):
    """The points, from the top left, of the page that have nearly this colour."""
    pixels = page.render(2, rev_byteorder=True).to_numpy()[..., :3].astype(int)
    return np.argwhere(np.abs(pixels - list(bytes.fromhex(colour[1:]))).max(2) < 55)[:, ::-1] / 2


def flat(name="Kitchen"):
    door = Drawing.from_lines([[[1000, 0], [1000, 900]], [[1000, 900], [1900, 0]]], label=1, symbol=0)
    plan = with_symbols(
        Plan.of(Sheet(Drawing.concatenate([door, Drawing.from_arrays(SQUARE, [5])])), "flat.dxf")
    )
    return plan.replace(
        views=[*plan.views, View(1, OTHER, (3000, 2000, 3900, 2900), "Section A-A")],
        walls=[Wall(0, SQUARE[2:4], 0.2, 4.0)],
        openings=[Opening(0, np.array([[1000.0, 0], [1900, 0]]), 0.9)],
        rooms=[Room(0, 0, SQUARE[:4], 12.0, 14.0, name=name)],
    )


def test_a_drawing_is_upright_with_its_take_off_and_doubts(tmp_path):
    page = written(flat().replace(notes=["A wall is open."]), tmp_path)
    expected = (
        "flat.dxf",
        "mm, assumed (NOT SURE)",
        "The scale is not sure",
        "A wall is open.",
        "single door 1",
    )
    for text in (*expected, "Kitchen", "12.0 m²", "Not counted: Section A-A", "200 mm 4.0 m"):
        assert text in words(page)
    wall, opening = (np.median(places(page, colour), axis=0) for colour in (WALL_COLOUR, OPENING_COLOUR))
    assert (wall[1], opening[1]) == pytest.approx((21, 821), abs=2)


@pytest.mark.parametrize(
    "name", ["Кухня", "Κουζίνα", "主卧", "だいどころ", "거실", "מטבח", "مطبخ", "ครัว", "(a\\b) <&>"]
)
def test_names_stay_text(tmp_path, name):
    assert name in words(written(flat(name), tmp_path))


def test_a_long_legend_goes_on_in_more_columns(tmp_path):
    page = written(flat().replace(notes=[f"Note {k}: {'long ' * 30}" for k in range(60)]), tmp_path)
    text = page.get_textpage()
    assert "Note 59" in text.get_text_bounded(0, 0, *page.get_size())
    assert words(page).count("long") == 1800


@pytest.mark.parametrize("entries", ["", "/Rotate 90 /CropBox [50 40 500 380] /UserUnit 2"])
def test_marks_lie_on_the_original_page_which_stays_vector(tmp_path, entries):
    content = (
        "100 300 m 250 280 l S BT /F 9 Tf 99 99 Td (Hall) Tj ET /OC /off BDC 1 0 0 rg 0 0 600 400 re f EMC q"
    )
    states = "/OCProperties << /OCGs [3 0 R] /D << /OFF [3 0 R] >> >>"
    layer = dict(
        resources="/Properties << /off 3 0 R >>", catalogue=states, objects=["<< /Type /OCG /Name (x) >>"]
    )
    (tmp_path / "set.pdf").write_bytes(pdf("", content, page=entries, **layer))
    sheet = read_sheet(tmp_path / "set.pdf", 2)
    jambs = sheet.drawing.ends[0] + (0, 20)
    plan = Plan.of(sheet, "set.pdf").replace(
        scale=Scale(0.02, "1:57", "as given", True), openings=[Opening(0, jambs, 1)]
    )
    page = written(plan, tmp_path)
    assert "set.pdf, page 2" in words(page)
    again = read_sheet(tmp_path / "plan.spotted.pdf")
    assert next(text for text in again.texts if text.text == "Hall").centre == pytest.approx(
        sheet.texts[0].centre
    )
    assert np.abs(again.drawing.ends - sheet.drawing.ends[0]).max((1, 2)).min() < 0.01
    opening = places(page, OPENING_COLOUR)
    assert opening[opening[:, 0] < sheet.paper.box[2]].mean(0) == pytest.approx(jambs.mean(0), abs=2)
    assert not len(places(page, "#ff8c8c"))


def test_a_scan_lies_under_its_marks_at_its_size_on_paper(tmp_path):
    pixels = np.full((1500, 2000, 3), 255, np.uint8)
    pixels[200:400, 600:800] = (0, 255, 0)
    paper = Paper((0, 0, 2000, 1500), 0.0254 / 144, render=lambda side: pixels)
    page = written(Plan.of(Sheet(Drawing.from_lines([[[0, 0], [9, 9]]], y_down=True), paper=paper)), tmp_path)
    green = places(page, "#8cff8c")
    assert (*green.min(0), *green.max(0)) == pytest.approx((300, 100, 400, 200), abs=1.5)


def test_an_empty_sheet_is_written(tmp_path):
    assert "drawing" in words(written(Plan.of(Sheet(Drawing.from_lines([]))), tmp_path))
