"""A DWG file, converted to DXF and read as that."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from cadvision.io.readers.dxf.document import any_names, open_document
from cadvision.io.readers.dxf.reader import sheet_of
from cadvision.io.readers.limits import MAX_FILE_BYTES, UnreadableError, check_size
from cadvision.io.readers.reading import reading
from cadvision.structures.sheet import Sheet

SECONDS, SECONDS_PER_MEGABYTE = 30, 10
MAX_MEMORY_BYTES = 4 << 30
_RELEASES = ("AC1014", "AC1015", "AC1018", "AC1021", "AC1024", "AC1027", "AC1032")
"""R14, and R2000 to R2018, which is still current."""
_AS_DXF = "Save it as DXF from the CAD program."
_DAMAGED = "Some objects in the file could not be read, and were left out. Check the picture."


def read_dwg(path: str | Path) -> Sheet:
    with reading(Path(path)), any_names(), tempfile.TemporaryDirectory() as folder:
        with open(path, "rb") as file:
            release = file.read(6).decode("latin-1")
        if release not in _RELEASES:
            raise UnreadableError(f"is a DWG of a release that cannot be read ({release!a}). {_AS_DXF}")
        # Under a plain name, since the converter takes only names that are valid Unicode.
        source, target = Path(shutil.copyfile(path, Path(folder, "plan.dwg"))), Path(folder, "plan.dxf")
        report = _convert(source, target)
        check_size(target.stat().st_size, MAX_FILE_BYTES, "bytes as DXF")
        document, warnings = open_document(target)
        return sheet_of(document, warnings + [_DAMAGED] * report["damaged"], report["unknown"])


def _convert(source: Path, target: Path) -> dict[str, Any]:
    if not (find_spec("acadsharp") and find_spec("acadsharp_native")):
        raise UnreadableError(
            "is a DWG, and the library that reads those (acadsharp[native]) is not installed. "
            f"It has no build for Intel Macs. {_AS_DXF}"
        )
    seconds = SECONDS + SECONDS_PER_MEGABYTE * source.stat().st_size / 1e6
    try:
        child = subprocess.run(
            [sys.executable, "-P", Path(__file__).with_name("convert.py"), source, target],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=seconds,
            env=os.environ | {"DOTNET_GCHeapHardLimit": f"{MAX_MEMORY_BYTES:x}"},
        )
    except subprocess.TimeoutExpired as error:
        raise UnreadableError(
            f"is damaged or too complex: reading it took over {seconds:.0f} s. {_AS_DXF}"
        ) from error
    if not child.returncode:
        return json.loads(child.stdout.splitlines()[-1])
    if b"OutOfMemory" in child.stderr:
        raise UnreadableError(
            f"is damaged or too large: reading it needs over {MAX_MEMORY_BYTES / 2**30:.3g} GB. {_AS_DXF}"
        )
    if child.returncode == 1 and b"NativeError" not in child.stderr:
        cause = child.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise UnreadableError(f"is a DWG, and the library that reads those failed ({cause}). {_AS_DXF}")
    raise UnreadableError("is truncated or damaged. Copy it again, or run RECOVER in the CAD program.")
