"""DXF drawings."""

from cadvision.io.dxf.reader import read_dxf

__all__ = ["read_dxf"]
