"""DXF drawings."""

from cadvision.io.readers.dxf.reader import read_dxf

__all__ = ["read_dxf"]
