"""The table of what ``spot`` writes. Imports nothing heavy, so that ``--help`` can use it."""

from typing import NamedTuple


class Format(NamedTuple):
    """``writer`` names a function that takes a ``Plan`` and a path for each of the ``endings``."""

    endings: tuple[str, ...]
    writer: str
    default: bool = False


SPOT_FORMATS = {
    "json": Format((".json",), "cadvision.io.writers.json:write_json", default=True),
    "svg": Format((".spotted.svg",), "cadvision.visualization.picture:write_picture", default=True),
    "csv": Format((".csv", ".totals.csv"), "cadvision.io.writers.csv:write_csv", default=True),
    "html": Format((".html",), "cadvision.visualization.viewer:write_viewer", default=True),
    "dxf": Format((".spotted.dxf",), "cadvision.io.writers.dxf:write_dxf"),
    "labels": Format((".labels.svg",), "cadvision.io.writers.labels:write_plan_labels"),
    "coco": Format((".coco.json", ".coco.png"), "cadvision.io.writers.coco:write_coco"),
}
SPOT_ENDINGS = {name: row.endings for name, row in SPOT_FORMATS.items()}
DEFAULT_SPOT_FORMATS = tuple(name for name, row in SPOT_FORMATS.items() if row.default)
