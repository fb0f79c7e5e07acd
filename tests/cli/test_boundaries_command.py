import numpy as np
import pytest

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
