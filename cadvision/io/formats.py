"""The names of drawing files and of what ``spot`` writes. Free of imports, so that ``--help`` can use it."""

DRAWING_SUFFIXES = (".dxf", ".svg")
SPOT_ENDINGS = {
    "json": (".json",),
    "svg": (".spotted.svg",),
    "csv": (".csv", ".totals.csv"),
    "html": (".html",),
    "dxf": (".spotted.dxf",),
    "labels": (".labels.svg",),
    "coco": (".coco.json", ".coco.png"),
}
DEFAULT_SPOT_FORMATS = ("json", "svg", "csv", "html")
