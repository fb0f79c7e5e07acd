import io
import json
import zlib

import cv2
import matplotlib
import numpy as np
import pypdf
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from matplotlib.patches import Arc, PathPatch, Rectangle
from matplotlib.textpath import TextPath
from pdfs import HEIGHT, WIDTH, form, image, pdf, stream

from cadvision.apis.spot_result import SpotResult
from cadvision.errors import CadvisionError
from cadvision.geometry.symbols import with_symbols
from cadvision.io.readers import page_numbers, read_sheet
from cadvision.io.readers.pdf import read_pdf
from cadvision.io.writers import SPOT_FORMATS
from cadvision.structures.plan import Plan

LINE = "100 300 m 250 280 l S"
SWING = "130 100 m 130 116.569 116.569 130 100 130 c S"
LAYERS = [
    "<< /Type /OCG /Name (Walls) >>",
    "<< /Type /OCG /Name (Walls) >>",
    "<< /Type /OCG /Name <feff95e8> >>",
]
STATES = "/OCProperties << /OCGs [3 0 R 4 0 R 5 0 R] /D << /OFF [4 0 R] >> >>"


@pytest.fixture
def read(tmp_path):
    def read(data, page=1):
        path = tmp_path / f"{zlib.crc32(data)}.pdf"
        path.write_bytes(data)
        return read_sheet(path, page)

    return read


def lines(sheet):
    return sorted(sorted(ends) for ends in sheet.drawing.ends.round().tolist())


def saved(figure):
    data = io.BytesIO()
    figure.savefig(data, format="pdf")
    return data.getvalue()


def axes_in_points():
    axes = Figure((WIDTH / 72, HEIGHT / 72)).add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(HEIGHT, 0))
    axes.axis("off")
    return axes


@pytest.mark.parametrize("unit", [1, 2.5])
@pytest.mark.parametrize("rotation", [0, 90, 180, 270, -90])
def test_coordinates_are_those_of_the_page_as_it_is_shown(read, rotation, unit):
    sheet = read(pdf(f"2 w {LINE}", page=f"/Rotate {rotation} /CropBox [50 100 450 380] /UserUnit {unit}"))
    size = np.array([400, 280] if rotation % 180 == 0 else [280, 400]) * unit
    assert sheet.paper.box == pytest.approx((0, 0, *size))
    assert sheet.paper.metres_per_unit == pytest.approx(0.0254 / 72)
    picture = sheet.paper.render(400)
    assert picture.shape == (*size[::-1] / unit, 3)
    inked = np.argwhere(picture[..., 0] < 128)[:, ::-1] * unit
    assert sheet.drawing.bounds == pytest.approx([*inked.min(0), *inked.max(0)], abs=2 * unit)
    assert (picture[*(sheet.drawing.points_at(np.array([0.2]))[0, 0, ::-1] / unit).astype(int)] < 128).all()


def test_a_bezier_swing_is_an_arc_with_its_pen(read):
    drawing = read(pdf(f"2 0 0 2 0 0 cm 0.25 w [3 2] 0 d {SWING}")).drawing
    assert drawing.sweep == pytest.approx([np.pi / 2], abs=0.005)
    assert drawing.arcs[0][0] == pytest.approx([200, 200], abs=0.1)
    assert drawing.width == pytest.approx([0.5])
    assert drawing.y_down


def test_every_format_can_be_written_of_a_page(read, tmp_path):
    plan = with_symbols(Plan.of(read(pdf(f"{LINE} {SWING}"))))
    written = SpotResult(plan, "plan.pdf").save(tmp_path / "out", list(SPOT_FORMATS))
    result = json.loads(next(path for path in written if path.name == "plan.json").read_bytes())
    assert result["primitives"][0]["points"] == [[100, 100], [250, 120]]


def test_clips_and_the_pages_edge_cut_lines(read):
    clipped = "q 0 0 m 200 0 l 0 200 l W n 50 0 400 400 re W n 0 100 m 500 100 l S 300 10 m 300 90 l S Q"
    sheet = read(pdf(f"{clipped} 500 10 m 900 10 l S"))
    assert lines(sheet) == [[[50, 300], [100, 300]], [[500, 390], [600, 390]]]
    assert sheet.skipped == {"clipped": 1}


def test_nested_forms_have_their_matrices_and_boxes(read):
    inner = form("0 10 m 900 10 l S", "/Matrix [0.1 0 0 1 5 0]")
    outer = form(
        "q 1 0 0 1 0 20 cm /I Do Q", "/Matrix [2 0 0 2 0 0] /Resources << /XObject << /I 3 0 R >> >>"
    )
    content = "q 1 0 0 1 100 0 cm /O Do Q q 0 0 50 400 re W n 1 0 0 1 0 100 cm /O Do Q"
    sheet = read(pdf(content, resources="/XObject << /O 4 0 R >>", objects=[inner, outer]))
    assert lines(sheet) == [[[10, 240], [50, 240]], [[110, 340], [230, 340]]]


def test_layers_are_named_and_hidden_ones_left_out(read):
    def line(y):
        return f"10 {y} m {10 + y} {y} l S"

    content = (
        f"/OC /on BDC {line(10)} EMC /OC /off BDC {line(20)} /OC /on BDC {line(30)} EMC "
        f"BT /F 9 Tf 50 50 Td (old) Tj ET EMC /OC /both BDC {line(40)} EMC /A Do /B Do {line(70)}"
    )
    both = "<< /Type /OCMD /OCGs [3 0 R 4 0 R] /P /AllOn >>"
    objects = [*LAYERS, both, form(line(50), "/OC 4 0 R"), form(line(60), "/OC 5 0 R")]
    resources = "/Properties << /on 3 0 R /off 4 0 R /both 6 0 R >> /XObject << /A 7 0 R /B 8 0 R >>"
    sheet = read(pdf(content, resources=resources, catalogue=STATES, objects=objects))
    named = zip(sheet.drawing.lengths.round(), (sheet.drawing.layer_names[k] for k in sheet.drawing.layer))
    assert list(named) == [(10, "Walls"), (60, "门"), (70, "0")]
    assert (sheet.texts, sheet.skipped) == ([], {"hidden": 5})


def test_a_page_that_is_all_hidden_says_so(read):
    resources = "/Properties << /off 4 0 R >>"
    sheet = read(pdf(f"/OC /off BDC {LINE} EMC", resources=resources, catalogue=STATES, objects=LAYERS))
    assert "hidden layers" in sheet.warnings[0]


@pytest.mark.parametrize("wall", ["100 100 200 10 re f", "10 w 100 105 m 300 105 l S"])
@pytest.mark.parametrize("mask", ["1 g 180 100 30 10 re f", "1 G 12 w 180 105 m 210 105 l S"])
def test_a_white_mask_cuts_a_doorway(read, wall, mask):
    drawing = read(pdf(f"1 g 0 0 600 400 re f 0 g {wall} {mask}")).drawing
    assert sorted(drawing.lengths.round()) == [10] * 4 + [80, 80, 90, 90]
    assert drawing.filled.all()


@pytest.mark.parametrize(
    ("content", "length"),
    [
        ("0 100 m 200 100 l S 1 g 50 90 40 20 re f", 160),
        ("1 g 50 90 40 20 re f 0 100 m 200 100 l S", 200),
        ("0 100 m 200 100 l S /Merge gs 1 g 50 90 40 20 re f", 200),
        ("0 100 m 200 100 l S 1 g 50 90 40 20 re f 0 g BT /F 9 Tf 55 97 Td (Hall) Tj ET", 200),
        ("0 g 0 0 600 400 re f 1 G 0 100 m 200 100 l S", 200),
        ("0 g 50 50 300 200 re f 1 G 0.5 w 100 100 m 300 100 l S 0 9 m 99 9 l S", 1200),
    ],
    ids=["hides", "under", "blended", "label", "dark ground", "dark panel"],
)
def test_what_white_hides(read, content, length):
    sheet = read(pdf(content, resources="/ExtGState << /Merge << /BM /Darken >> >>"))
    assert sheet.drawing.lengths.sum() == pytest.approx(length, abs=0.2)


@pytest.mark.parametrize("paint", [1, 2], ids=["coloured", "uncoloured"])
def test_a_wall_filled_with_a_pattern_has_its_outline(read, paint):
    entries = f"/PatternType 1 /PaintType {paint} /TilingType 1 /BBox [0 0 4 4] /XStep 4 /YStep 4"
    resources = "/Pattern << /P 3 0 R >> /ColorSpace << /C [/Pattern /DeviceGray] >>"
    content = f"{'/Pattern cs' if paint == 1 else '/C cs 0'} /P scn 100 100 200 10 re f"
    drawing = read(pdf(content, resources=resources, objects=[stream("0 0 m 4 4 l S", entries)])).drawing
    assert sorted(drawing.lengths.round()) == [10, 10, 200, 200]


def test_text_comes_in_lines(read):
    letters = " ".join(f"1 0 0 1 {300 + 5.56 * k} 50 Tm ({digit}) Tj" for k, digit in enumerate("3600"))
    content = (
        "BT /F 10 Tf 100 100 Td (Living room) Tj 0.2 0 Td (Living room) Tj "
        "0 -14 Td [(24 m\\262) -9000 (D1)] TJ "
        f"{letters} 0 2 -2 0 50 200 Tm (900) Tj 1 0 0 1 900 50 Tm (off the page) Tj ET"
    )
    texts = {text.text: text for text in read(pdf(content)).texts}
    assert set(texts) == {"Living room", "24 m²", "D1", "3600", "900"}
    assert (*texts["3600"].centre, texts["3600"].height) == pytest.approx((311.1, 346.4, 7.2), abs=0.2)
    assert texts["900"].centre == pytest.approx((42.8, 183.3), abs=0.2)
    assert texts["900"].angle == pytest.approx(-np.pi / 2)


def test_autocads_notes_give_its_stroked_text(read):
    notes = (
        f"<< /Subtype /Square /Rect [100 100 140 110] /T ({author}) /Contents (BATH) >>"
        for author in ("AutoCAD SHX Text", "Ann")
    )
    (text,) = read(pdf(LINE, page=f"/Annots [{' '.join(notes)}]")).texts
    assert (text.text, text.centre) == ("BATH", (120, 295))


def test_viewports_are_placed_on_the_shown_page(read):
    viewports = "/VP [<< /BBox [10 20 300 200] /Measure << /X [<< /C 35.28 >>] >> >> << /BBox [0 0 1 1] >>]"
    (viewport,) = read(pdf(LINE, page=f"/Rotate 90 /UserUnit 2 {viewports}")).paper.viewports
    assert viewport.box == (40, 20, 400, 600)
    assert viewport.model_units == pytest.approx(17.64)


@pytest.mark.parametrize("font", [3, 42])
def test_a_plot_by_matplotlib(read, font):
    axes = axes_in_points()
    axes.add_patch(Rectangle((100, 100), 300, 8, color="black"))
    axes.add_patch(Arc((200, 200), 60, 60, theta2=90, linestyle="--"))
    axes.text(300, 300, "Küche 12.5", size=10, ha="center", va="center")
    with matplotlib.rc_context({"pdf.fonttype": font}):
        sheet = read(saved(axes.figure))
    assert sorted(sheet.drawing.lengths.round()) == [8, 8, 47, 300, 300]
    (text,) = sheet.texts
    assert text.text == "Küche 12.5"
    assert (*text.centre, text.height) == pytest.approx((300, 300, 7.2), abs=1.5)


def test_outlined_lettering_is_read_when_asked_for(read):
    axes = axes_in_points()
    for words, x, degrees in (("KITCHEN", 100, 0), ("3600", 300, -90), ("3600", 400, 0)):
        placing = matplotlib.transforms.Affine2D().scale(1, -1).rotate_deg(degrees).translate(x, 200)
        axes.add_patch(
            PathPatch(TextPath((0, 0), words, 10).transformed(placing), color="black", linewidth=0)
        )
    sheet = read(saved(axes.figure))
    assert (len(sheet.drawing), sheet.texts) == (0, [])
    texts = sheet.paper.lettering()
    assert [text.text for text in texts] == ["KITCHEN", "3600", "3600"]
    assert (*texts[1].centre, texts[1].angle) == pytest.approx((296.4, 187.2, -np.pi / 2), abs=0.5)


def test_garbled_text_is_left_out_and_read_from_its_looks(read):
    meanings = " ".join(f"<{ord(letter):02x}> <e0{ord(letter):02x}>" for letter in "BEDROM")
    table = stream(f"1 begincodespacerange <00> <ff> endcodespacerange 6 beginbfchar {meanings} endbfchar")
    font = "/Font << /G << /Type /Font /Subtype /Type1 /BaseFont /Helvetica /ToUnicode 3 0 R >> >>"
    sheet = read(pdf("BT /G 20 Tf 100 100 Td (BEDROOM) Tj ET", resources=font, objects=[table]))
    assert sheet.texts == []
    assert [text.text for text in sheet.paper.lettering()] == ["BEDROOM"]


@pytest.mark.parametrize("strips", [1, 8])
def test_a_scan_is_traced_in_points(read, strips):
    grey = np.full((2 * HEIGHT, 2 * WIDTH), 255, np.uint8)
    cv2.rectangle(grey, (200, 150), (1000, 650), 0, 2)
    rise = HEIGHT / strips
    content = " ".join(
        f"q {WIDTH} 0 0 {rise} 0 {HEIGHT - rise * (k + 1)} cm /I{k} Do Q" for k in range(strips)
    )
    names = " ".join(f"/I{k} {k + 3} 0 R" for k in range(strips))
    content += " BT 3 Tr /F 9 Tf 200 200 Td (k1tchen) Tj ET"
    objects = list(map(image, np.split(grey, strips)))
    sheet = read(pdf(content, page="/Rotate 90", resources=f"/XObject << {names} >>", objects=objects))
    assert sorted(sheet.drawing.lengths) == pytest.approx([250, 250, 400, 400], abs=1.5)
    assert sheet.drawing.bounds == pytest.approx([74.75, 100.25, 324.75, 500.25], abs=0.6)
    assert (len(sheet.texts), sheet.paper.box) == (0, (0, 0, HEIGHT, WIDTH))


def test_a_plot_over_a_picture_is_read_as_a_plot(read):
    strokes = " ".join(
        f"{10 + 2 * k} {50 + k % 7 * 40} m {40 + 2 * k} {60 + k * k % 90} l S" for k in range(200)
    )
    backdrop = [image(np.full((400, 600), 240, np.uint8))]
    content = f"q {WIDTH} 0 0 {HEIGHT} 0 0 cm /I Do Q {strokes}"
    sheet = read(pdf(content, resources="/XObject << /I 3 0 R >>", objects=backdrop))
    assert (len(sheet.drawing), sheet.skipped) == (200, {"image": 1})
    assert "pictures were not" in sheet.warnings[0]


def test_pages_without_a_drawing_are_empty(tmp_path):
    path = tmp_path / "set.pdf"
    path.write_bytes(pdf("", "BT /F 12 Tf 50 50 Td (Notes) Tj ET", LINE))
    assert page_numbers(path) == [1, 2, 3]
    sheets = [read_sheet(path, page) for page in (1, 2, 3)]
    assert [(s.page, s.pages, len(s.drawing), len(s.texts)) for s in sheets] == [
        (1, 3, 0, 0),
        (2, 3, 0, 1),
        (3, 3, 1, 0),
    ]
    with pytest.raises(CadvisionError, match="has no page 4"):
        read_pdf(path, 4)


def encrypted(password):
    writer, data = pypdf.PdfWriter(clone_from=io.BytesIO(pdf(LINE, page="/UserUnit 2"))), io.BytesIO()
    writer.encrypt(password, "owner", algorithm="RC4-128")
    writer.write(data)
    return data.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        encrypted(""),
        b"From: a mail program\n" + pdf(LINE, page="/UserUnit 2") + bytes(3000),
        pdf(LINE, page="/UserUnit 2").replace(b"0000000", b"0000001"),
    ],
    ids=["locked against editing", "padded", "wrong table"],
)
def test_what_a_viewer_opens_is_read(read, data, capfd):
    assert lines(read(data)) == [[[200, 200], [500, 240]]]
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (encrypted("secret"), "is encrypted"),
        (pdf(LINE)[:-200], "its end is missing"),
        (b"%PDF-1.7\nnothing\n%%EOF", "is a damaged PDF"),
        (pdf(LINE, packed=True).replace(b"x\x9c3", b"x\x9c\xff"), "is a damaged PDF"),
    ],
    ids=["password", "cut short", "no objects", "broken stream"],
)
def test_refusals_name_the_file_and_the_cause(read, data, message):
    with pytest.raises(CadvisionError, match=rf"\.pdf: .*{message}"):
        read(data)


def test_a_stream_that_fails_its_checksum_is_read_with_a_warning(read):
    sheet = read(pdf(LINE, packed=True).replace(zlib.adler32(LINE.encode()).to_bytes(4), b"oops"))
    assert len(sheet.drawing) == 1
    assert "damaged" in sheet.warnings[0]


@pytest.mark.parametrize(
    ("limit", "message"),
    [
        ("io.readers.pdf.document.MAX_PAGES", "pages"),
        ("io.readers.pdf.objects.MAX_OBJECTS", "objects"),
        ("io.readers.pdf.ink.MAX_SEGMENTS", "segments"),
        ("io.readers.pdf.dictionaries.MAX_CONTENT_BYTES", "bytes"),
        ("geometry.plots.chains.MAX_OVERLAPS", "overlaps"),
    ],
)
def test_limits(read, monkeypatch, limit, message):
    monkeypatch.setattr(f"cadvision.{limit}", 2)
    with pytest.raises(CadvisionError, match=rf"\.pdf: .*limit of 2 {message}"):
        read(pdf(*["10 10 50 50 re f " * 3] * 3, packed=True))


def test_forms_that_multiply_are_refused_unparsed(read):
    forms = [form("/A Do " * 10, f"/Resources << /XObject << /A {k + 4} 0 R >> >>") for k in range(9)]
    with pytest.raises(CadvisionError, match="limit of 250,000,000 bytes"):
        read(pdf("/A Do", resources="/XObject << /A 3 0 R >>", objects=[*forms, form(LINE)]))


def test_forms_keep_their_place_in_the_order_of_painting(read):
    content = "0 100 m 200 100 l S /A Do 0 105 m 200 105 l S"
    sheet = read(pdf(content, resources="/XObject << /A 3 0 R >>", objects=[form("1 g 50 90 40 20 re f")]))
    assert sheet.drawing.lengths.round().tolist() == [50, 110, 200]


WHOLE = pdf(
    f"q 20 20 500 300 re W n /OC /on BDC {LINE} {SWING} EMC /OC /off BDC {LINE} EMC 9 w 30 30 m 90 30 l S "
    "100 100 200 10 re f 1 g 180 90 30 30 re f 0 g BT /F 9 Tf 50 50 Td (Hall) Tj ET 2 0 0 2 5 5 cm /A Do Q",
    page="/Rotate 90 /UserUnit 1.5 /VP [<< /BBox [10 20 300 200] /Measure << /X [<< /C 35.28 >>] >> >>]",
    resources="/Properties << /on 3 0 R /off 4 0 R >> /XObject << /A 6 0 R >>",
    catalogue=STATES,
    objects=[*LAYERS, form(SWING, "/OC 5 0 R")],
)
SPLICES = st.sampled_from(
    [b"", b"0", b"-", b"9" * 12, b"9" * 40, b".", b" null ", b"[", b">>", b"/", b"(", b"\xff"]
)


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.integers(9, len(WHOLE)), st.integers(0, 12), SPLICES), min_size=1, max_size=4))
def test_a_damaged_file_gives_a_sound_sheet_or_our_error(read, faults):
    data = WHOLE
    for place, length, splice in faults:
        data = data[:place] + splice + data[place + length :]
    try:
        sheet = read(data)
    except CadvisionError as error:
        assert ".pdf: " in str(error)
    else:
        assert np.isfinite(sheet.drawing.vertices).all()
        assert (np.abs(sheet.drawing.bounds) <= 1.01 * max(sheet.paper.box) + 1).all()


def test_real_plots_keep_their_viewport_and_dimensions(external_data):
    sheet = read_sheet(external_data / "pdfs" / "flat.pdf")
    assert sheet.paper.viewports[1].model_units == pytest.approx(24.824, abs=0.001)
    assert {"10260", "11470", "10230", "7205"} <= {text.text for text in sheet.paper.lettering()}
