"""Readers, writers and the drawing commands; on real files too, if CADVISION_EXTERNAL_DATA is set."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import ezdxf
import numpy as np
import svgpathtools
from ezdxf import disassemble
from harness import Case

from cadvision.apis.spot_result import SpotResult
from cadvision.datasets.plans.plan import generate_building
from cadvision.geometry.symbols import with_symbols
from cadvision.io.readers.dxf import read_dxf
from cadvision.io.readers.dxf.reader import sheet_of
from cadvision.io.readers.svg import read_svg
from cadvision.io.writers import SPOT_ENDINGS
from cadvision.structures.drawing import Drawing
from cadvision.structures.plan import Plan
from cadvision.structures.sheet import Sheet


def site(count: int) -> Drawing:
    """Copies of one generated plan, 70 m apart, cut off at ``count`` primitives."""
    plan = generate_building(0, surroundings=False).drawing
    copies = [
        plan.transform(np.eye(2), 70.0 * np.array(divmod(i, 20))).replace(
            symbol=np.where(plan.symbol < 0, -1, plan.symbol + i * (plan.symbol.max() + 1))
        )
        for i in range(1 + count // len(plan))
    ]
    return Drawing.concatenate(copies).take(np.arange(count)).numbered()


def command(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "cadvision", *map(str, arguments)], check=True, capture_output=True)


def disassembled(document: ezdxf.document.Drawing) -> list:
    """Blocks to bare entities, which is less than the readers do: no vertex is computed."""
    return list(disassemble.recursive_decompose(document.modelspace()))


def generated(folder: Path, count: int) -> Iterator[Case]:
    drawing, size, case = site(count), f"{count:,} primitives", partial(Case, large=count > 50_000)

    plan = with_symbols(Plan.of(Sheet(drawing)))

    def save(kind: str) -> list[Path]:
        return SpotResult(plan.replace(), "site.dxf").save(folder, kind)  # a copy has cached nothing

    for kind in SPOT_ENDINGS:
        yield case(f"write {kind}, {size}", partial(save, kind))
    (dxf,), (svg,) = save("dxf"), save("labels")
    yield case(f"read DXF, {size}", partial(read_dxf, dxf))
    yield case(
        f"read SVG, {size}", partial(read_svg, svg), partial(svgpathtools.svg2paths, svg), "svgpathtools"
    )
    (rules := folder / "rules.yaml").write_text(
        "layers: {wall: wall, single door: single door, chair: chair}"
    )
    yield case(f"cadvision info, {size}", partial(command, "info", dxf))
    yield case(
        f"cadvision label, {size}", partial(command, "label", dxf, "--rules", rules, "--out", folder / "data")
    )
    yield case(f"cadvision spot, {size}", partial(command, "spot", dxf, "--out", folder / "results"))


def real(data: Path, folder: Path) -> Iterator[Case]:
    office = ezdxf.readfile(data / "plans" / "office-furnished.dxf")
    name = "blocks to primitives, office-furnished.dxf"
    yield Case(name, partial(sheet_of, office, []), partial(disassembled, office), "ezdxf's disassembly")
    tiles = sorted((data / "floorplancad").glob("*.svg"))
    yield Case(
        f"read {len(tiles)} FloorPlanCAD tiles",
        lambda: [read_svg(tile) for tile in tiles],
        lambda: [svgpathtools.svg2paths(tile) for tile in tiles],
        "svgpathtools",
    )
    for name in ("plans/university.dxf", "plans/office-furnished.dxf", "plans"):
        run = partial(command, "spot", data / name, "--out", folder)
        yield Case(f"cadvision spot {name}", run, large=name == "plans")


def cases() -> Iterator[Case]:
    yield Case("cadvision --help", partial(command, "--help"))
    with tempfile.TemporaryDirectory() as folder:
        if data := os.environ.get("CADVISION_EXTERNAL_DATA"):
            yield from real(Path(data), Path(folder))
        for count in (50_000, 500_000):
            yield from generated(Path(folder), count)
