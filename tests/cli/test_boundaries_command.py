import numpy as np
import pytest
import tifffile

from cadvision.cli.main import main
from cadvision.io.formats import BOUNDARY_ENDINGS
from cadvision.io.readers.image import read_image
from cadvision.io.writers.png import write_png


@pytest.fixture
def photo(tmp_path):
    write_png(tmp_path / "in/step.png", np.tile(np.arange(30) >= 12, (20, 1)))
    return tmp_path / "in/step.png"


def test_every_format_is_written_at_the_scale(photo, tmp_path):
    out = tmp_path / "out"
    assert (
        main(
            [
                "boundaries",
                str(photo),
                "--out",
                str(out),
                "--scale",
                "2",
                "--formats",
                ",".join(BOUNDARY_ENDINGS),
            ]
        )
        == 0
    )
    assert {path.name for path in out.glob("[!.]*")} == {
        f"step{ending}" for endings in BOUNDARY_ENDINGS.values() for ending in endings
    }
    lines = read_image(out / "step.boundaries.png")[..., 0]
    assert lines.shape == (40, 60)
    assert set(lines.argmax(1)) <= {23, 24}
    assert read_image(out / "step.field.png").std() > 0.1


def test_a_bad_file_is_named_and_the_rest_are_done(photo, tmp_path, capsys):
    photo.with_name("cut.png").write_bytes(photo.read_bytes()[:60])
    assert main(["boundaries", str(photo.parent), "--out", str(tmp_path / "out")]) == 1
    assert "cut.png" in capsys.readouterr().err
    assert {path.name for path in (tmp_path / "out").glob("[!.]*")} == {
        "step.boundaries.png",
        "step.smooth.png",
    }


@pytest.mark.parametrize("scale", ["0", "17"])
def test_a_scale_past_the_limit_is_wrong_usage(photo, tmp_path, capsys, scale):
    assert main(["boundaries", str(photo), "--out", str(tmp_path), "--scale", scale]) == 2
    assert "1 to 16" in capsys.readouterr().err


@pytest.mark.parametrize(("options", "pages"), [([], [1, 2, 3]), (["--pages", "2-9"], [2, 3])])
def test_each_page_gets_its_own_results(tmp_path, options, pages):
    steps = [
        np.tile(np.arange(30, dtype=np.uint8) // edge > 0, (20, 1)) * np.uint8(99) for edge in (8, 14, 20)
    ]
    tifffile.imwrite(tmp_path / "a.tif", np.stack(steps), photometric="minisblack")
    assert main(["boundaries", str(tmp_path / "a.tif"), "--out", str(tmp_path / "out"), *options]) == 0
    written = sorted((tmp_path / "out").glob("*.boundaries.png"))
    assert [path.name for path in written] == [f"a.p{page}.boundaries.png" for page in pages]
    edges = [read_image(path)[10, :, 0].argmax() for path in written]
    assert edges == pytest.approx([1.5 + 6 * page for page in pages], abs=0.5)
