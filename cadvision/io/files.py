"""Files that appear whole or not at all."""

import errno
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cadvision.errors import CadvisionError

_WAYS_OUT = {
    errno.ENOSPC: "Free space, or choose another folder.",
    errno.EDQUOT: "Free space, or choose another folder.",
    errno.ENAMETOOLONG: "Give the input or the folder a shorter name.",
}
_IN_USE = "If it is open in another program, such as Excel, close it there. Otherwise choose another folder."


@contextmanager
def explaining_write_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        in_use = isinstance(error, PermissionError) and os.path.exists(path)
        way_out = _IN_USE if in_use else _WAYS_OUT.get(error.errno or 0, "Choose another folder.")
        raise CadvisionError(f"{path}: cannot be written ({error.strerror or error}). {way_out}") from error


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, which becomes ``path`` only if the block ends well."""
    scratch = path.with_name(f".{secrets.token_hex(6)}.part{path.suffix}")
    with explaining_write_errors(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            os.replace(scratch, path)
        finally:
            scratch.unlink(missing_ok=True)
