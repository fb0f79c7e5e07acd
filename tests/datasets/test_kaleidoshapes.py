import numpy as np
import pytest
import scipy.io
import shapely
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from cadvision.datasets.boundaries import (
    AddNoise,
    Blur,
    BoundaryFolder,
    CircleAndTriangle,
    CompressJPEG,
    Kaleidoshapes,
    LowerContrast,
    Shade,
    SingleJunctions,
)
from cadvision.datasets.boundaries.export import write_shapes
from cadvision.datasets.boundaries.scene import Scene
from cadvision.errors import CadvisionError, UsageError

SETS = [Kaleidoshapes(), Kaleidoshapes(zoomed=1, outlined=1), CircleAndTriangle()]


def visible_outlines(scene):
    visible = shapely.MultiLineString()
    for points, radius in zip(scene.points, scene.radii):
        xy = np.c_[points.real, points.imag]
        shape = shapely.Point(xy[0]).buffer(radius, 256) if radius else shapely.Polygon(xy)
        visible = visible.difference(shape).union(shape.boundary)
    return visible


@given(st.integers(0, 10_000), st.sampled_from(SETS))
def test_distance_and_corners_are_those_of_the_visible_outlines(seed, dataset):
    scene = dataset.scene(np.random.default_rng(seed))
    visible, x = visible_outlines(scene), np.arange(0, 125, 9, dtype=np.float32)[None]
    assert scene.distance(x, x.T) == pytest.approx(
        shapely.distance(shapely.points(*np.meshgrid(x, x)), visible), abs=0.02
    )
    assert shapely.distance(shapely.points(scene.corners.real, scene.corners.imag), visible).max() < 0.01


def test_corners_are_visible_vertices_and_crossings():
    scene = Scene(np.array([[0, 20, 20j], [0, 0, 0]]), np.array([0, 5.0]))
    assert sorted(scene.corners.tolist(), key=lambda z: (z.real, z.imag)) == [5j, 20j, 5, 20]


@pytest.mark.parametrize("dataset", [*SETS, SingleJunctions()])
def test_colour_changes_only_across_a_boundary(dataset):
    for index in range(5):
        sample = dataset[index]
        changes, distance = np.diff(sample["img"], axis=1).any(2), sample["gt_distance"]
        assert (distance[:, 1:] + distance[:, :-1])[changes].max(initial=0) <= 1.001
        assert (changes == (np.diff(sample["gt_segments"]) != 0)).all()


def test_antialiasing_gives_each_pixel_its_share():
    scene, x = (
        Scene(np.array([[3 + 2j, 30 + 9j, 8 + 25j], [15 + 15j] * 3]), np.array([0, 9.3])),
        np.arange(32.0)[None],
    )
    areas = scene.coverage(x, x.T, antialias=True).sum((1, 2))
    assert areas == pytest.approx([(27 * 23 - 7 * 5) / 2, np.pi * 9.3**2], rel=0.005)


def test_a_sample_depends_on_its_seed_and_index_alone():
    def image(index, **options):
        return Kaleidoshapes(pipeline=[AddNoise()], **options)[index]["img"]

    assert (image(90_003, length=100_000) == image(3, split="test")).all()
    assert (image(3) != image(3, seed=1)).mean() > 0.5


def test_about_thirteen_shapes_remain_and_a_tenth_of_samples_is_grey():
    counts = [len(SETS[0].scene(np.random.default_rng(seed)).radii) for seed in range(100)]
    assert np.mean(counts) == pytest.approx(13, abs=1.5)
    small = Kaleidoshapes(size=4)
    assert np.mean([np.ptp(small[index]["img"][0, 0]) == 0 for index in range(200)]) == pytest.approx(
        0.1, abs=0.05
    )


@pytest.mark.parametrize(
    ("name", "deviation", "smooth"),
    [
        ("gaussian", 1, False),
        ("sensor", 1, False),
        ("pooled", 1 / 7, True),
        ("perlin", 0.22, True),
        ("perlin_sensor", 0.51, False),
    ],
)
def test_noise_has_its_level_and_grain(name, deviation, smooth):
    gray = {"img": np.full((150, 150, 3), 0.5, np.float32), "rng": np.random.default_rng(0)}
    noise = (AddNoise((0.1, 0.1), {name: 1})(gray)["img"] - 0.5) / 0.1
    assert noise.std() == pytest.approx(deviation, rel=0.15)
    assert (np.corrcoef(noise[1:].ravel(), noise[:-1].ravel())[0, 1] > 0.25) == smooth


def test_unknown_noise_is_refused():
    with pytest.raises(UsageError, match="speckle"):
        AddNoise(shares={"speckle": 1})


@pytest.mark.parametrize(
    ("kind", "in_scene"), [(Shade, True), (LowerContrast, True), (Blur, False), (CompressJPEG, False)]
)
def test_only_changes_to_the_scene_reach_the_clean_image(kind, in_scene):
    before = SETS[0][1]
    after = kind()(before)
    assert 0 < abs(after["img"] - before["img"]).mean() < 0.4
    assert (after["gt_clean"] == (after if in_scene else before)["img"]).all()
    assert kind(prob=0)(before) is before


def test_written_shapes_read_back(tmp_path):
    write_shapes(2, 7, tmp_path)
    made, read = Kaleidoshapes(seed=7, pipeline=[AddNoise()])[1], BoundaryFolder(tmp_path)[1]
    for key in made.keys() - {"name", "rng"}:
        np.testing.assert_allclose(read[key], made[key], atol=0.51 / 255)


def save(path, pixels):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels.astype(np.uint8)).save(path)


def test_bsds_truth_keeps_its_annotators_and_small_images_are_mirrored(tmp_path):
    save(tmp_path / "images/train/7.jpg", np.zeros((4, 6)))
    maps = np.zeros((2, 4, 6), np.uint8)
    maps[:, :, 2] = 1
    cell = np.empty((1, 2), object)
    cell[0] = [{"Boundaries": one} for one in maps]
    (tmp_path / "groundTruth/train").mkdir(parents=True)
    scipy.io.savemat(tmp_path / "groundTruth/train/7.mat", {"groundTruth": cell})
    assert (BoundaryFolder(tmp_path)[0]["gt_boundaries"] == maps).all()
    assert BoundaryFolder(tmp_path, crop=8)[0]["gt_distance"].tolist() == [[2, 1, 0, 1, 2, 3, 3, 2]] * 8


@pytest.mark.parametrize(
    ("truth", "message"),
    [(None, "no truth"), (np.eye(3) * 255, "differs in size"), (255 - np.eye(4) * 255, "mostly bright")],
)
def test_unfit_truth_is_named(tmp_path, truth, message):
    save(tmp_path / "images/a.png", np.zeros((4, 4)))
    if truth is not None:
        save(tmp_path / "truth/a.png", truth)
    with pytest.raises(CadvisionError, match=rf"a\.png.*{message}"):
        BoundaryFolder(tmp_path)[0]


def test_an_image_never_borrows_a_neighbours_truth(tmp_path):
    for name in ("images/1.png", "images/a_1.png", "truth/1.png"):
        save(tmp_path / name, np.eye(4) * 255)
    with pytest.raises(CadvisionError, match=r"a_1\.png: has no truth"):
        BoundaryFolder(tmp_path)


def test_testing_falls_back_to_the_validation_split(tmp_path):
    for name in ("images/train/a.png", "images/val/b.png", "truth/val/b.png"):
        save(tmp_path / name, np.eye(4) * 255)
    assert [sample["name"] for sample in BoundaryFolder(tmp_path, split="test")] == ["b"]


@pytest.mark.parametrize("kind", [Shade, LowerContrast])
def test_a_change_of_scene_keeps_the_noise_out_of_the_target(kind):
    plain, noisy = Kaleidoshapes()[0], AddNoise()(Kaleidoshapes()[0])
    plain, noisy = (kind()(sample | {"rng": np.random.default_rng(0)}) for sample in (plain, noisy))
    assert np.array_equal(noisy["gt_clean"], plain["img"])
    assert (noisy["img"] != plain["img"]).mean() > 0.9
