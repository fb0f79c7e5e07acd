import ezdxf
import numpy as np
import pytest
import shapely
import tifffile
import torch
from lxml import etree
from scipy.spatial import KDTree

import cadvision
from cadvision.apis.boundaries import BoundaryInferencer
from cadvision.datasets.boundaries import BoundaryFolder
from cadvision.errors import CadvisionError, UsageError
from cadvision.evaluation.boundaries.fscore import count_matches, even_thresholds, summarize
from cadvision.io.readers.image import read_image

CORNERS = np.array([[14.3, 20.6], [80.2, 12.4], [40.7, 84.1]])
TRIANGLE, DISC = shapely.Polygon(CORNERS), shapely.Point(78.4, 58.3).buffer(30.2, 64)
OUTLINE = TRIANGLE.boundary.union(DISC.boundary.difference(TRIANGLE))
CROSSINGS = shapely.get_coordinates(TRIANGLE.boundary.intersection(DISC.boundary))


@pytest.fixture(scope="module")
def picture():
    """A triangle over a disc, 120×100, anti-aliased by 4×4 samples."""
    y, x = (np.mgrid[:400, :480] + 0.5) / 4 - 0.5
    fine = np.full((400, 480, 3), (0.2, 0.25, 0.3))
    fine[shapely.contains_xy(DISC, x, y)] = (0.8, 0.7, 0.2)
    fine[shapely.contains_xy(TRIANGLE, x, y)] = (0.3, 0.8, 0.8)
    return fine.reshape(100, 4, 120, 4, 3).mean((1, 3))


def noisy(image, level):
    return (image + np.random.default_rng(0).normal(0, level, image.shape)).clip(0, 1)


@pytest.mark.parametrize(("level", "limit"), [(0, 0.2), (0.3, 0.5)])
def test_polylines_lie_on_the_true_curves(picture, level, limit):
    lines = shapely.MultiLineString(cadvision.find_boundaries(noisy(picture, level)).curves.polylines)
    for one, other in ((lines, OUTLINE), (OUTLINE, lines)):
        points = shapely.points(shapely.get_coordinates(one.segmentize(0.5)))
        assert shapely.distance(points, other).mean() < limit


def test_corners_and_junctions_are_found(picture):
    curves = cadvision.find_boundaries(picture).curves
    for found, true in ((curves.corners, CORNERS), (curves.junctions, CROSSINGS)):
        assert len(found) == len(true)
        assert KDTree(found).query(true)[0].max() < 1.5


@pytest.mark.parametrize("model", ["boundary_attention_lite", "boundary_attention"])
def test_maps_show_the_clean_picture(picture, model):
    result = cadvision.find_boundaries(noisy(picture, 0.2), model=model)
    distance = shapely.distance(shapely.points(*np.mgrid[:100, :120][::-1]), OUTLINE)
    assert abs(result.smooth - picture).mean() < 0.03
    assert abs(result.distance - distance)[distance < 3].mean() < 0.6
    assert np.median(result.disagreement[distance < 1]) > 10 * np.median(result.disagreement[distance > 8])
    assert (
        summarize(count_matches(result.boundaries, distance[None] <= 0.5, even_thresholds(3), 2)[None])["ODS"]
        > 0.95
    )


def test_a_larger_scale_draws_finer_lines_and_not_thicker_ones(picture):
    small, large = (cadvision.find_boundaries(picture, scale) for scale in (1, 3))
    assert large.smooth.shape == (300, 360, 3)
    points = (np.argwhere(large.boundaries > 0.4)[:, ::-1] + 0.5) / 3 - 0.5
    assert shapely.distance(shapely.points(points), OUTLINE).mean() < 0.2
    assert len(points) == pytest.approx(3 * (small.boundaries > 0.4).sum(), rel=0.1)


def test_an_edge_in_the_lowest_of_16_bits_is_found():
    pixels = np.full((30, 40), 30_000, np.uint16)
    pixels[:, 25:] += 3
    rows, columns = np.nonzero(cadvision.find_boundaries(pixels).boundaries > 0.3)
    assert rows.tolist() == list(range(30))
    assert set(columns) <= {24, 25}


@pytest.mark.parametrize("shape", [(1, 1), (2, 3), (5, 4000), (64, 65)])
def test_a_flat_image_has_no_boundaries(tmp_path, shape):
    result = cadvision.find_boundaries(np.full((*shape, 3), (0.2, 0.5, 0.9)))
    assert result.boundaries.shape == shape
    assert not result.boundaries.any()
    assert result.curves.polylines == []
    assert abs(result.smooth - (0.2, 0.5, 0.9)).max() < 1e-3
    assert all(path.stat().st_size for path in result.save(tmp_path, "png,npz,svg,dxf,maps"))


def test_a_long_thin_image_keeps_its_edges():
    stripes = np.tile(np.arange(4000) // 500 % 2 * 0.5, (5, 1))
    columns = np.flatnonzero(cadvision.find_boundaries(stripes).boundaries[2] > 0.3)
    assert columns == pytest.approx(np.arange(500, 4000, 500) - 0.5, abs=0.5)


def test_tiles_leave_no_seams(picture):
    fading = np.tile(picture, (1, 4, 1)) * np.linspace(0.3, 1, 480)[:, None]
    image, inferencer = noisy(fading, 0.3), BoundaryInferencer()
    whole, steps = inferencer(image), []
    inferencer.model.tile_size = 128
    tiled = inferencer(image, progress=lambda *step: steps.append(step))
    assert steps == [(done, 6) for done in range(1, 7)]  # three tiles, and a second look at so noisy an image
    assert abs(tiled.smooth - whole.smooth).max() < 0.02
    assert abs(tiled.distance - whole.distance)[whole.distance < 4].max() < 0.1


def test_files_hold_the_result(picture, tmp_path):
    result = cadvision.find_boundaries(picture)
    thin, smooth, npz, svg, dxf = result.save(tmp_path, ["png", "npz", "svg", "dxf"])
    assert read_image(thin)[..., 0] == pytest.approx(result.boundaries, abs=0.002)
    assert read_image(smooth) == pytest.approx(result.smooth, abs=0.002)
    assert torch.from_numpy(np.load(npz)["junctions"]).equal(result.field.junctions[0])
    first = result.curves.polylines[0][0] + 0.5
    written = etree.parse(svg).find(".//{*}polyline").get("points").split()[0]
    assert np.array(written.split(","), float) == pytest.approx(first, abs=0.01)
    space = ezdxf.readfile(dxf).modelspace()
    assert space.query("LWPOLYLINE")[0].get_points("xy")[0] == pytest.approx(
        (first[0], 100 - first[1]), abs=0.01
    )
    assert len(space.query('POINT[layer=="CORNERS"]')) == len(result.curves.corners)


def test_wrong_arguments_are_refused(picture):
    with pytest.raises(UsageError, match="1 to 16"):
        cadvision.find_boundaries(picture, 1.5)
    with pytest.raises(CadvisionError, match="scale up to 10"):
        cadvision.find_boundaries(np.zeros((1000, 1000), np.uint8), 11)
    with pytest.raises(UsageError, match="jpg"):
        cadvision.find_boundaries(picture).save("unused", ["png", "jpg"])


@pytest.mark.parametrize(("level", "least"), [("010", 0.97), ("030", 0.95), ("060", 0.90), ("100", 0.78)])
def test_scores_on_the_authors_shapes(external_data, level, least):
    folder = BoundaryFolder(external_data / "shapes")
    samples = [folder[index] for index, path in enumerate(folder.images) if path.stem.startswith(f"s{level}")]
    counts = [
        count_matches(
            cadvision.find_boundaries(s["img"]).boundaries, s["gt_boundaries"], np.arange(3, 9) / 20, 2
        )
        for s in samples
    ]
    assert summarize(np.array(counts))["ODS"] >= least


@pytest.fixture(scope="module")
def faint():
    """A disc of radius 20, in 12 bits of 16."""
    disc = np.hypot(*np.mgrid[-50:50, -50:50]) < 20
    return (400 + 300 * disc + np.random.default_rng(0).normal(0, 40, disc.shape)).astype(np.uint16)


@pytest.mark.parametrize(
    ("place", "value"), [(np.s_[3, 3], 65535), (np.s_[2:5, 2:40], 4095)], ids=["hot pixel", "scale bar"]
)
def test_an_outlier_changes_nothing_elsewhere(faint, place, value):
    spoilt = faint.copy()
    spoilt[place] = value
    clean, found = cadvision.find_boundaries(faint), cadvision.find_boundaries(spoilt)
    assert clean.boundaries[25:75, 25:75].sum() > 60
    assert found.smooth_range == clean.smooth_range
    assert abs(found.distance - clean.distance)[clean.distance < 3].mean() < 0.02
    assert found.smooth[place] == pytest.approx(value / 65535)


def test_a_deep_image_is_smoothed_in_16_bits_that_can_be_seen(faint, tmp_path):
    result = cadvision.find_boundaries(faint)
    written, (low, high) = read_image(result.save(tmp_path)[1]), result.smooth_range
    assert written[50, 50, 0] - written[5, 5, 0] > 0.4
    assert low + written * (high - low) == pytest.approx(result.smooth, abs=0.05 / 65535)


def test_further_pages_are_never_dropped_silently(faint, tmp_path):
    tifffile.imwrite(tmp_path / "stack.tif", np.stack([0 * faint, faint]))
    with pytest.warns(UserWarning, match="first of 2 pages"):
        assert not cadvision.find_boundaries(tmp_path / "stack.tif").boundaries.any()
    assert cadvision.find_boundaries(tmp_path / "stack.tif", page=2).boundaries.sum() > 60
