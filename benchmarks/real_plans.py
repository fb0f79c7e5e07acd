"""The spotter's scores on the real files in CADVISION_EXTERNAL_DATA, given their scale and without names."""

import argparse
import gzip
import json
import os
import runpy
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import shapely

from cadvision.analysis.pipeline import Pipeline
from cadvision.analysis.request import Request
from cadvision.apis.spot_result import SpotResult
from cadvision.apis.zoo import get_model
from cadvision.io.formats import DEFAULT_SPOT_MODEL
from cadvision.io.readers import read_sheet
from cadvision.structures.drawing import Drawing
from cadvision.structures.plan import Plan

DOOR_METRES = 0.83
"""The pictures' truth has no scale, so their median door is taken to be this wide."""
GROUPS = ["door", "window", "wall", "stairs", "sanitary", "furniture"]
STAGES = dict(
    survey=[dict(type="OutlineWideStrokes")],
    spot=[dict(type="SpotSymbols")],
    measure=[dict(type="JoinOpenings"), dict(type="MeasureSymbols")],
)


def exploded(drawing: Drawing) -> Drawing:
    none = np.full(len(drawing), -1)
    return drawing.replace(layer=none + 1, insert=none, original=none)


SETS: dict[str, tuple[str, Callable[[Drawing], Drawing]]] = {
    "plans": ("plans", Drawing.replace),
    "exploded": ("plans", exploded),
    "plotted": ("plotted", Drawing.replace),
    "scanned": ("scanned", Drawing.replace),
    "pictures": ("pictures", Drawing.replace),
}


def true_scale(truth: dict) -> float:
    if "metres_per_unit" in truth:
        return truth["metres_per_unit"]
    boxes = shapely.bounds(shapely.from_wkt(truth["doors"]))
    return DOOR_METRES / np.median((boxes[:, 2:] - boxes[:, :2]).mean(1))


def score_files(data: Path, name: str, request: Request) -> list[dict[str, np.ndarray]]:
    """The numerator and denominator of each figure, for each file in the order of their names."""
    folder, change = SETS[name]
    kind = "image" if name == "pictures" else "plan"
    scorer = runpy.run_path(str(data.parent / "tools" / f"score_{kind}s.py"))[f"score_{kind}"]
    rows = []
    for path in sorted((data / folder).glob("*.truth.json*")):
        truth = json.loads(gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes())
        (source,) = [p for p in path.parent.glob(f"{path.name.split('.')[0]}.*") if ".json" not in p.name]
        sheet = read_sheet(source)
        sheet = sheet.replace(drawing=change(sheet.drawing).replace(metres_per_unit=true_scale(truth)))
        with tempfile.TemporaryDirectory() as out:
            SpotResult(Pipeline(STAGES)(Plan.of(sheet), request), source).save(out, "json")
            rows.append(scorer(truth, json.loads(Path(out, f"{source.stem}.json").read_bytes())))
    return rows


def pooled(rows: list[dict[str, np.ndarray]]) -> str:
    sums = {column: sum(row[column] for row in rows) for column in rows[0]}
    scores = {
        column: a / b for column, (a, b) in sums.items() if b and column not in ("unit", "walls", "rooms")
    }
    if "door" in scores:
        scores["groups"] = np.mean([scores[group] for group in GROUPS if group in scores])
    return ", ".join(f"{column} {score:.3f}" for column, score in scores.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--model", default=DEFAULT_SPOT_MODEL)
    parser.add_argument("--weights")
    parser.add_argument(
        "--names", action="store_true", help="let names tip doubts, though they made the truth"
    )
    args = parser.parse_args()
    request = Request(get_model(args.model, args.weights), ignore_names=not args.names)
    for name in args.sets:
        rows = score_files(Path(os.environ["CADVISION_EXTERNAL_DATA"]), name, request)
        guiding = [row for index, row in enumerate(rows) if index % 3 < 2]
        for title, part in (("guiding", guiding), ("held out", rows[2::3]), ("all", rows)):
            print(f"{name}, {title}: {pooled(part)}", flush=True)


if __name__ == "__main__":
    main()
