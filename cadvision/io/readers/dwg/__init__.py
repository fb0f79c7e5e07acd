"""DWG drawings."""

from cadvision.io.readers.dwg.reader import read_dwg

__all__ = ["read_dwg"]
