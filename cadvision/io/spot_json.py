"""Everything that spotting found, for programs."""

from pathlib import Path

import numpy as np
import orjson

from cadvision.io.files import whole_file
from cadvision.io.takeoff import Takeoff

FORMAT = 1
_ROWS_AT_ONCE = 20_000


def write_json(takeoff: Takeoff, path: Path) -> None:
    drawing = takeoff.flat
    head = {
        "format": FORMAT,
        "source": takeoff.source,
        "metres_per_unit": float(takeoff.metres_per_unit),
        "skipped": dict(drawing.skipped),
        "warnings": list(drawing.warnings),
        "symbols": takeoff.symbols,
    }
    classes, layers, handles = (
        (*drawing.classes.names, "ignore"),
        drawing.layer_names,
        [*drawing.handles, None],
    )
    points = np.ascontiguousarray(takeoff.rounded(drawing.vertices))
    columns = (
        drawing.label,
        drawing.symbol,
        drawing.layer,
        drawing.source,
        drawing.offsets[:-1],
        drawing.offsets[1:],
    )
    with whole_file(path) as scratch, scratch.open("wb") as file:
        file.write(orjson.dumps(head)[:-1] + b',"primitives":[')
        for start in range(0, len(drawing), _ROWS_AT_ONCE):
            rows = zip(*(column[start : start + _ROWS_AT_ONCE].tolist() for column in columns))
            primitives = [
                {
                    "class": classes[label],
                    "symbol": None if symbol < 0 else symbol,
                    "layer": layers[layer],
                    "handle": handles[source],
                    "points": points[first:last],
                }
                for label, symbol, layer, source, first, last in rows
            ]
            file.write(b"," * (start > 0) + orjson.dumps(primitives, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1])
        file.write(b"]}\n")
