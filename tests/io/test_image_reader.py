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
from cadvision.io.readers.image import as_rgb, count_pages, read_image, read_picture
from cadvision.io.readers.image.levels import robust_range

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


@pytest.mark.parametrize(
    ("samples", "options"),
    [
        (DEEP.transpose(2, 0, 1), dict(photometric="rgb", planarconfig="separate")),
        (np.dstack([DEEP, 0 * DEEP[..., 0]]), dict(photometric="rgb", extrasamples=["unspecified"])),
        (DEEP / 65535, dict(photometric="rgb")),
        (DEEP, dict(photometric="rgb", byteorder=">", bigtiff=True, compression="lzw", tile=(16, 16))),
    ],
    ids=["planar", "a fourth sample", "float64", "BigTIFF"],
)
def test_tiff_layouts_read_alike(tmp_path, samples, options):
    tifffile.imwrite(tmp_path / "a.tif", samples, **options)
    assert read_image(tmp_path / "a.tif") == pytest.approx(DEEP / 65535, abs=1e-6)


@pytest.mark.parametrize(("role", "ink"), [("unassalpha", 100), ("assocalpha", 20)])
def test_tiff_alpha_lies_over_white(tmp_path, role, ink):
    tifffile.imwrite(
        tmp_path / "a.tif", np.full((2, 2, 4), (ink, ink, ink, 51), np.uint8), extrasamples=[role]
    )
    assert read_image(tmp_path / "a.tif") == pytest.approx(224 / 255)
    assert (read_picture(tmp_path / "a.tif").as_bytes() == 224).all()


def test_a_stack_has_a_page_for_each_slice_with_all_its_channels(tmp_path):
    stack = np.full((3, 2, 6, 9), 400, np.uint16)
    stack[:, 1] = DEEP.transpose(2, 0, 1)
    stack[2, 0, :3] = 410
    tifffile.imwrite(path := tmp_path / "a.tif", stack, imagej=True, metadata={"axes": "ZCYX"})
    assert count_pages(path) == 3
    assert read_image(path, page=2)[..., 0] == pytest.approx(DEEP[..., 1] / 65535)
    assert read_image(path, page=3)[:, 0, 0].tolist() == [1, 1, 1, 0, 0, 0]
    with pytest.raises(CadvisionError, match="1 to 3"):
        read_image(path, page=4)


def test_each_of_many_channels_shows(tmp_path):
    tifffile.imwrite(tmp_path / "a.tif", np.eye(5, 6, dtype=np.uint8)[:, None].repeat(2, 1), imagej=True)
    picture = read_picture(tmp_path / "a.tif")
    colors = picture.pixels[0]
    assert np.sort(np.abs(colors[:, None] - colors).max(2))[:, 1].min() > 0.2
    assert "5 channels" in picture.warnings[0]


def test_scanned_pages_keep_their_order_and_resolution(tmp_path):
    ink = [RGB[..., 0] > 99, RGB[:4, :, 1] > 99, RGB[..., 2] > 99]
    first, *rest = map(Image.fromarray, ink)
    first.save(path := tmp_path / "a.tif", append_images=rest, compression="group4", dpi=(204, 98))
    pages = [read_picture(path, page + 1) for page in range(count_pages(path))]
    assert [page.as_bytes().tolist() for page in pages] == [(255 * page).tolist() for page in ink]
    assert pages[2].dpi == (204, 98)


@pytest.mark.parametrize("suffix", ["png", "jpg", "tif"])
def test_resolution_is_read(tmp_path, suffix):
    Image.fromarray(RGB).save(tmp_path / f"a.{suffix}", dpi=(300, 300))
    assert read_picture(tmp_path / f"a.{suffix}").dpi == pytest.approx((300, 300), abs=0.01)


@pytest.mark.parametrize(
    "additions",
    [[], [(np.s_[5, 5], 65535)], [(np.s_[:4, :30], 4095)], [(np.s_[:20], 0), (np.s_[50:54, :30], 4095)]],
    ids=["none", "hot pixel", "scale bar", "frame and scale bar"],
)
def test_the_range_leaves_out_what_was_added(additions):
    pixels = np.random.default_rng(0).integers(2000, 2201, (100, 100))
    for place, value in additions:
        pixels[place] = value
    assert robust_range(pixels) == (2000, 2200)
