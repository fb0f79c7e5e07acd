"""Fetching FloorPlanCAD's first release."""

import shutil
import tempfile
import zipfile
import zlib
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from rich.console import Console
from rich.progress import wrap_file

from cadvision.errors import CadvisionError
from cadvision.io.files import whole_file

LICENCE = (
    "FloorPlanCAD (Fan et al., ICCV 2021) is licensed under CC BY-NC 4.0: credit its authors, and do not "
    "use it commercially. See https://floorplancad.github.io."
)
DRIVE_IDS = {
    "train": "16McNNY_-Y2uVnq42ntZTdYKPWgOZxwp3",
    "val": "1xgLqcj91i13_3vhfsUYcRYh3PhFYB9LJ",
    "test": "1Hc4-ggsUMoB_5uqJdqYRn9K73QS8rOgG",
}


def archive_url(split: str, mirror: str | None = None) -> str:
    if mirror:
        return f"{mirror.rstrip('/')}/{split}.zip"
    # `confirm` skips the page on which Drive says that it cannot scan a large file.
    return f"https://drive.usercontent.google.com/download?id={DRIVE_IDS[split]}&export=download&confirm=t"


def download_split(split: str, out: Path, mirror: str | None = None) -> int:
    """Make ``out/split``, from ``out/split.zip`` if that is there already, and count its SVGs."""
    folder, archive = out / split, out / f"{split}.zip"
    if not folder.exists():
        if fetched := not archive.exists():
            _fetch(archive_url(split, mirror), archive)
        _unpack(archive, folder)
        if fetched:
            archive.unlink()
    return sum(1 for _ in folder.rglob("*.svg"))


def _fetch(url: str, archive: Path) -> None:
    way_out = f"Try again later, or save the archive as {archive} with a browser and run this again."
    with whole_file(archive) as scratch, scratch.open("wb") as file:
        try:
            with urlopen(url, timeout=60) as response:
                size, console = response.length, Console(stderr=True)
                quiet = not (size and console.is_terminal)
                with wrap_file(
                    response, size or 0, description=archive.name, console=console, disable=quiet
                ) as body:
                    shutil.copyfileobj(body, file)
        except (HTTPException, OSError, ValueError) as error:
            raise CadvisionError(f"{url}: cannot be fetched ({error}). {way_out}") from error
        file.flush()
        if not zipfile.is_zipfile(scratch):
            raise CadvisionError(f"{url}: sent no whole archive; its download quota may be spent. {way_out}")


def _unpack(archive: Path, folder: Path) -> None:
    """Only the SVGs, and into a hidden folder first, so that a split that is there is whole."""
    try:
        with (
            zipfile.ZipFile(archive) as source,
            tempfile.TemporaryDirectory(prefix=".", dir=folder.parent) as scratch,
        ):
            if not (names := [name for name in source.namelist() if name.endswith(".svg")]):
                raise zipfile.BadZipFile("it holds no SVG files")
            unpacked = Path(scratch, "all")
            source.extractall(unpacked, names)
            (unpacked / folder.name if (unpacked / folder.name).is_dir() else unpacked).rename(folder)
    except (OSError, zipfile.BadZipFile, zlib.error) as error:
        raise CadvisionError(
            f"{archive}: cannot be unpacked ({error}). Free space, or delete it to have it fetched again."
        ) from error
