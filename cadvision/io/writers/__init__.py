"""The table of what ``spot`` writes. Imports nothing heavy, so that ``--help`` can use it."""

from collections.abc import Collection, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

from cadvision.io.output_folder import OutputFolder

if TYPE_CHECKING:
    from cadvision.structures.summary import Summary


class Joint(NamedTuple):
    """One file for all inputs. ``writer`` names a function of ``(summaries, failed_names, path)``.

    Attributes:
        alone: Whether it is written for a single sheet too.
    """

    name: str
    writer: str
    alone: bool = True


class Format(NamedTuple):
    """``writer`` names a function that takes a ``Plan`` and a path for each of the ``endings``, if any."""

    endings: tuple[str, ...]
    writer: str
    default: bool = False
    joint: Joint | None = None


SPOT_FORMATS = {
    "json": Format((".json",), "cadvision.io.writers.json:write_json", default=True),
    "svg": Format((".spotted.svg",), "cadvision.visualization.picture:write_picture", default=True),
    "csv": Format(
        (".csv", ".totals.csv", ".takeoff.csv", ".rooms.csv"),
        "cadvision.io.writers.csv:write_csv",
        default=True,
        joint=Joint("totals.csv", "cadvision.io.writers.csv:write_sums", alone=False),
    ),
    "xlsx": Format(
        (), "", default=True, joint=Joint("takeoff.xlsx", "cadvision.io.writers.xlsx:write_workbook")
    ),
    "html": Format((".html",), "cadvision.visualization.viewer:write_viewer", default=True),
    "dxf": Format((".spotted.dxf",), "cadvision.io.writers.dxf:write_dxf"),
    "pdf": Format((".spotted.pdf",), "cadvision.visualization.pdf:write_pdf"),
    "labels": Format((".labels.svg",), "cadvision.io.writers.labels:write_plan_labels"),
    "coco": Format((".coco.json", ".coco.png"), "cadvision.io.writers.coco:write_coco"),
}
SPOT_ENDINGS = {name: row.endings for name, row in SPOT_FORMATS.items()}
DEFAULT_SPOT_FORMATS = tuple(name for name, row in SPOT_FORMATS.items() if row.default)
JOINT_NAMES = tuple(row.joint.name for row in SPOT_FORMATS.values() if row.joint)


def write_joint(
    formats: Collection[str],
    summaries: Sequence["Summary"],
    failed: Sequence[str],
    folder: OutputFolder,
    given: Sequence[Path],
    found: Sequence[Path],
) -> list[Path]:
    """Write these formats' files that span the inputs, and list them. See ``OutputFolder.joint``."""
    several, written = len(summaries) + len(failed) > 1, []
    for kind, joint in ((kind, row.joint) for kind, row in SPOT_FORMATS.items() if row.joint):
        if kind in formats and (several or joint.alone):
            with folder.joint(joint.name, given, found) as path:
                resolve_name(joint.writer)(summaries, failed, path)
            written.append(path)
        elif folder.outdated or kind in formats:
            folder.drop_joint(joint.name, given, found)
    return written
