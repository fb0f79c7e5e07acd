import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from cadvision.cli.main import main

SPLITS = ("train", "val", "test")


@pytest.fixture
def served(tmp_path):
    folder = tmp_path / "served"
    folder.mkdir()
    for split in SPLITS:
        with zipfile.ZipFile(folder / f"{split}.zip", "w") as archive:
            archive.writestr(f"{split}/svg_gt/0001.svg", f"<svg id='{split}'/>")
            archive.writestr(f"{split}/coco_vis/0001.png", "picture")
    return folder


@pytest.fixture
def download(served, tmp_path):
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        mirror = f"http://127.0.0.1:{server.server_port}"
        yield partial(main, ["download", "floorplancad", "--out", str(tmp_path / "out"), "--mirror", mirror])
        server.shutdown()


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*") if path.is_file()
    }


def test_download_states_the_licence_and_unpacks_each_split(download, tmp_path, capsys):
    assert download() == 0
    assert "CC BY-NC 4.0" in capsys.readouterr().out
    assert contents(tmp_path / "out") == {
        f"{split}/svg_gt/0001.svg": f"<svg id='{split}'/>" for split in SPLITS
    }


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.unlink(), "404"),
        (lambda path: path.write_text("<html>Quota exceeded</html>"), "no whole archive"),
        (lambda path: path.write_bytes(path.read_bytes()[:100]), "no whole archive"),
    ],
)
def test_a_failed_download_leaves_nothing_half_done_and_can_go_on(
    download, served, tmp_path, capsys, spoil, message
):
    whole = (served / "val.zip").read_bytes()
    spoil(served / "val.zip")
    assert download() == 1
    assert message in capsys.readouterr().err
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["train"]

    (served / "train.zip").unlink()
    (tmp_path / "out" / "val.zip").write_bytes(whole)  # as if saved by a browser
    assert download() == 0
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["test", "train", "val", "val.zip"]


def test_an_archive_cannot_write_outside_its_folder(download, served, tmp_path):
    with zipfile.ZipFile(served / "train.zip", "w") as archive:
        archive.writestr("../../../astray.svg", "<svg/>")
    assert download() == 0
    assert list(tmp_path.rglob("astray.svg")) == [tmp_path / "out" / "train" / "astray.svg"]
