"""Standard streams whose failure does not stop the work."""

import io
import os
from collections.abc import Callable
from typing import Any, TextIO


class LossyStream:
    """Passes text on to a stream, and drops it once that is closed or full.

    Attributes:
        fault: Why text was lost, unless its reader merely left.
    """

    def __init__(self, stream: TextIO | None) -> None:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # for names that the terminal's encoding lacks
        self._stream = stream or io.StringIO()  # None when the process starts with it closed
        self.fault: OSError | None = None

    def write(self, text: str) -> int:
        self._attempt(self._stream.write, text)
        return len(text)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def _attempt(self, action: Callable, *args: str) -> None:
        try:
            action(*args)
        except OSError as error:
            self.fault = None if isinstance(error, BrokenPipeError) else error
            # What is still buffered must go somewhere, or Python complains on leaving.
            with open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())
