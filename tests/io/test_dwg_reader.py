import numpy as np
import pytest
from drawings import room
from hypothesis import given, settings
from hypothesis import strategies as st

from cadvision.errors import CadvisionError
from cadvision.io.readers import read_sheet
from cadvision.io.readers.dwg import reader
from cadvision.io.readers.dxf.reader import sheet_of

native = pytest.importorskip("acadsharp.native")
pytest.importorskip("acadsharp_native")


def write_dwg(folder, version):
    document = room(version, wall="Стена")
    document.encoding = "cp1251"
    document.header["$DIMSTYLE"] = "Standard"
    document.modelspace().add_wipeout([(9000, 0), (9100, 100)])
    document.saveas(folder / "twin.dxf")
    with native.NativeRuntime() as runtime:
        runtime.write(runtime.read(folder / "twin.dxf"), folder / "plan.dwg")
    return folder / "plan.dwg"


@pytest.fixture(scope="module")
def dwg(tmp_path_factory):
    return write_dwg(tmp_path_factory.mktemp("dwg"), "R2000")


def assert_twins(sheet, twin):
    def rows(drawing):
        layers = np.array(drawing.layer_names)[drawing.layer]
        order = np.lexsort((*(drawing.boxes + 0.01234).round(3).T, drawing.lengths.round(3), layers))
        return layers[order].tolist(), drawing.boxes[order]

    (layers, boxes), (twin_layers, twin_boxes) = rows(sheet.drawing), rows(twin.drawing)
    assert layers == twin_layers
    np.testing.assert_allclose(boxes, twin_boxes, atol=1e-6)
    assert sorted(sheet.drawing.insert_names) == sorted(twin.drawing.insert_names)
    assert sorted(t.height for t in sheet.texts) == pytest.approx(sorted(t.height for t in twin.texts))
    assert sorted(d.text for d in sheet.dimensions) == sorted(d.text for d in twin.dimensions)
    assert (sheet.header_unit, sheet.warnings) == (twin.header_unit, [])


@pytest.mark.parametrize("version", ["R2000", "R2004", "R2010", "R2013", "R2018"])
def test_each_release_reads_as_its_twin(tmp_path, version):
    assert_twins(read_sheet(write_dwg(tmp_path, version)), sheet_of(room(wall="Стена"), []))


@pytest.mark.parametrize("name", ["building-sheet", "kindergarten", "mansion-survey"])
def test_real_files_read_as_their_twins(external_data, name):
    twin = read_sheet(external_data / "sheets" / f"{name}.dxf")
    assert_twins(read_sheet(external_data / "dwgs" / f"{name}.dwg"), twin)


def test_an_add_ons_objects_get_a_warning(dwg, tmp_path):
    """Its class is renamed in the file, where text starts at any bit."""
    bits = np.unpackbits(np.fromfile(dwg, np.uint8)).tobytes()
    for names in ((b"WIPEOUT", b"TCH_WAL"), (b"AcDbWipeout", b"TDbWallWall")):
        bits = bits.replace(*(np.unpackbits(np.frombuffer(name, np.uint8)).tobytes() for name in names))
    np.packbits(np.frombuffer(bits, np.uint8)).tofile(tmp_path / "a.dwg")
    assert "1 proxy objects (TCH_WAL)" in read_sheet(tmp_path / "a.dwg").warnings[0]


@settings(max_examples=15)
@given(seed=st.integers(0, 10**9))
def test_damaged_bytes_give_a_drawing_or_our_error(dwg, seed):
    rng, content = np.random.default_rng(seed), np.fromfile(dwg, np.uint8)
    content[rng.integers(6, len(content), 20)] = rng.integers(256, size=20)
    content[: rng.choice([len(content), rng.integers(6, len(content))])].tofile(
        path := dwg.with_name("bad.dwg")
    )
    try:
        assert np.isfinite(read_sheet(path).drawing.vertices).all()
    except CadvisionError as error:
        assert str(error).startswith(f"{path}: ")
        assert "failed" not in str(error)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (dict(SECONDS=0, SECONDS_PER_MEGABYTE=0), "took over 0 s"),
        (dict(find_spec=lambda name: None), "not installed.*as DXF"),
    ],
)
def test_refusals_name_their_cause(dwg, monkeypatch, changes, message):
    for name, value in changes.items():
        monkeypatch.setattr(reader, name, value)
    with pytest.raises(CadvisionError, match=message):
        read_sheet(dwg)


def test_the_converters_memory_is_limited(external_data, monkeypatch):
    monkeypatch.setattr(reader, "MAX_MEMORY_BYTES", 16 << 20)
    with pytest.raises(CadvisionError, match="needs over"):
        read_sheet(external_data / "dwgs" / "kindergarten.dwg")


@pytest.mark.parametrize(("head", "message"), [(b"AC1009", "release.*AC1009"), (b"AC1015", "truncated")])
def test_old_and_truncated_files(dwg, tmp_path, head, message):
    (tmp_path / "a.dwg").write_bytes(head + dwg.read_bytes()[6:900])
    with pytest.raises(CadvisionError, match=message):
        read_sheet(tmp_path / "a.dwg")
