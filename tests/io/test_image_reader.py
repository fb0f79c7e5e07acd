import struct
import zlib

import cv2
import numpy as np
import pytest
import tifffile
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from cadvision.errors import CadvisionError
from cadvision.io.readers.image import as_rgb, read_image

RGB = np.random.default_rng(0).integers(0, 256, (6, 9, 3), np.uint8)
DEEP = np.random.default_rng(0).integers(0, 65536, (6, 9, 3), np.uint16)


@pytest.mark.parametrize("name", ["a.png", "a.bmp", "a.tif", "a.ppm", "a.webp", "größe 图.PNG"])
def test_colours_come_in_rgb_order(tmp_path, name):
    Image.fromarray(RGB).save(tmp_path / name, lossless=True)
    assert read_image(tmp_path / name) == pytest.approx(RGB / 255)


@pytest.mark.parametrize(
    ("mode", "suffix"),
    [("1", "png"), ("L", "png"), ("P", "png"), ("P", "gif"), ("CMYK", "tif"), ("CMYK", "jpg")],
)
def test_grey_palette_and_cmyk(tmp_path, mode, suffix):
    image = Image.fromarray(RGB).convert(mode)
    image.save(tmp_path / f"a.{suffix}", **({"quality": 100} if suffix == "jpg" else {}))
    assert read_image(tmp_path / f"a.{suffix}") == pytest.approx(
        np.array(image.convert("RGB")) / 255, abs=0.02
    )


@pytest.mark.parametrize("kind", ["RGBA", "LA", "P", "deep"])
def test_dark_lines_on_nothing_lie_over_white(tmp_path, kind):
    pixels, path = np.zeros((4, 4, 4), np.uint8), tmp_path / "a.png"
    pixels[..., 3] = np.eye(4) * 255
    if kind == "deep":
        cv2.imwrite(path, pixels.astype(np.uint16) * 257)
    else:
        Image.fromarray(pixels).convert(kind).save(path)
    assert read_image(path)[..., 1].tolist() == (1 - np.eye(4)).tolist()


@pytest.mark.parametrize("suffix", ["png", "tif", "pnm"])
@pytest.mark.parametrize("gray", [False, True])
def test_all_16_bits_are_kept(tmp_path, suffix, gray):
    cv2.imwrite(tmp_path / f"a.{suffix}", DEEP[..., 0] if gray else DEEP[..., ::-1])
    assert (np.rint(read_image(tmp_path / f"a.{suffix}") * 65535) == (DEEP[..., :1] if gray else DEEP)).all()


@pytest.mark.parametrize("dtype", [np.float32, np.int32])
def test_a_tiff_without_a_fixed_white_is_fitted_to_its_range(tmp_path, dtype):
    Image.fromarray(np.array([[-100, 0, 300]], dtype)).save(tmp_path / "a.tif")
    assert read_image(tmp_path / "a.tif")[0, :, 0].tolist() == [0, 0.25, 1]


@pytest.mark.parametrize("orientation", range(1, 9))
def test_the_picture_is_turned_upright(tmp_path, orientation):
    exif = Image.Exif()
    exif[274] = orientation
    Image.fromarray(RGB).save(tmp_path / "a.png", exif=exif)
    Image.fromarray(RGB).save(tmp_path / "a.tif", exif=exif)
    tifffile.imwrite(
        tmp_path / "deep.tif", RGB.astype(np.uint16) * 257, extratags=[(274, "H", 1, orientation)]
    )
    with Image.open(tmp_path / "a.png") as image:
        upright = np.array(ImageOps.exif_transpose(image)) / 255
    for name in ("a.png", "a.tif", "deep.tif"):
        assert read_image(tmp_path / name) == pytest.approx(upright), name


@pytest.mark.parametrize(
    ("side", "scale", "advice"), [(11_000, 1, "Crop"), (60_000, 1, "Crop"), (4000, 3, "up to 2")]
)
def test_too_many_pixels_are_refused_from_the_header(tmp_path, side, scale, advice):
    Image.fromarray(RGB).save(tmp_path / "huge.png")
    data = (tmp_path / "huge.png").read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    (tmp_path / "huge.png").write_bytes(
        data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]
    )
    with pytest.raises(CadvisionError, match=rf"huge\.png.*120,000,000.*{advice}"):
        read_image(tmp_path / "huge.png", scale)


@pytest.mark.parametrize("suffix", ["png", "jpg", "tif", "bmp", "webp"])
@given(st.data())
def test_damaged_bytes_give_an_image_or_our_error(tmp_path_factory, suffix, data):
    path = tmp_path_factory.getbasetemp() / f"damaged.{suffix}"
    content = bytearray(cv2.imencode(path.suffix, DEEP if suffix in ("png", "tif") else RGB)[1])
    content[data.draw(st.integers(0, len(content) - 1))] ^= data.draw(st.integers(1, 255))
    path.write_bytes(content[: data.draw(st.none() | st.integers(0, len(content)))])
    try:
        assert 0 <= read_image(path).mean() <= 1
    except CadvisionError as error:
        assert path.name in str(error)


@pytest.mark.parametrize(
    ("pixels", "message"),
    [
        (np.zeros((3, 8, 8)), "shape"),
        (np.zeros((0, 4)), "shape"),
        (np.zeros((4, 4), int), "int64"),
        (np.full((4, 4), np.nan), "NaN"),
        (np.full((4, 4), 200.0), "white is 1"),
    ],
)
def test_unclear_arrays_are_refused(pixels, message):
    with pytest.raises(CadvisionError, match=message):
        as_rgb(pixels)
