"""Files that appear whole or not at all."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cadvision.errors import CadvisionError


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, which becomes ``path`` only if the block ends well."""
    scratch = path.with_name(f".{secrets.token_hex(6)}.part{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            os.replace(scratch, path)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        cause = error.strerror or error
        raise CadvisionError(
            f"{path}: cannot be written ({cause}). Free space or choose another folder."
        ) from error
