"""Development scores of a spotter on the real plans in CADVISION_EXTERNAL_DATA, and how well they hold up."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

import cadvision
from cadvision.apis.spot_result import SpotResult
from cadvision.geometry.pose import rotation
from cadvision.io.formats import DEFAULT_SPOT_MODEL
from cadvision.io.readers import read_drawing
from cadvision.structures.drawing import Drawing


def exploded(drawing: Drawing) -> Drawing:
    none = np.full(len(drawing), -1)
    return drawing.replace(layer=none + 1, insert=none, original=none)


CHANGES: dict[str, Callable[[Drawing], Drawing]] = {
    "as saved": lambda drawing: drawing,
    "exploded onto one layer": exploded,
    "mirrored": lambda drawing: drawing.transform(np.diag([-1, 1])),
    "turned by 70°": lambda drawing: drawing.transform(rotation(np.radians(70))),
    "moved by 10⁹ units": lambda drawing: drawing.transform(np.eye(2), (1e9, -1e9)),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=DEFAULT_SPOT_MODEL)
    parser.add_argument("--weights")
    args, data = parser.parse_args(), Path(os.environ["CADVISION_EXTERNAL_DATA"])
    spotter = cadvision.SpottingInferencer(args.model, args.weights)
    plans = {path: read_drawing(path) for path in sorted((data / "plans").glob("*.dxf"))}
    saved: dict[Path, Drawing] = {}

    def report(title: str, change: Callable[[Path], Drawing]) -> None:
        changed = []
        with tempfile.TemporaryDirectory() as folder:
            for path, plan in plans.items():
                given = change(path)
                found = spotter(given).drawing
                changed.append((found.label != saved.setdefault(path, found).label).mean())
                # The scorer wants the file's own coordinates back.
                metres = found.metres_per_unit * given.lengths.sum() / plan.lengths.sum()
                SpotResult(found.replace(vertices=plan.vertices, metres_per_unit=metres), path).save(
                    folder, "json"
                )
            scorer = [sys.executable, data.parent / "tools/score_plans.py", data / "plans", folder]
            scores = json.loads(subprocess.check_output(scorer).splitlines()[-1])
        print(f"{title}: {scores}; at most {max(changed):.1%} of a plan's labels changed", flush=True)

    for title, change in CHANGES.items():
        report(title, lambda path, change=change: change(plans[path]))
    report("in inches", lambda path: plans[path].transform(np.eye(2) * saved[path].metres_per_unit / 0.0254))


if __name__ == "__main__":
    main()
