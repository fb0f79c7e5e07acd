"""Which edits belong to which input and page."""

from collections.abc import Sequence
from pathlib import Path

from cadvision.errors import CadvisionError, UsageError
from cadvision.io.readers.edits import read_edits
from cadvision.structures.edits import Edits, fingerprint
from cadvision.structures.sheet import Sheet

EditsSource = str | Path | Edits | Sequence[str | Path | Edits]


def all_edits(sources: EditsSource) -> list[Edits]:
    listed = [sources] if isinstance(sources, str | Path | Edits) else sources
    return [source if isinstance(source, Edits) else read_edits(source) for source in listed]


def edits_by_input(files: Sequence[Path], inputs: Sequence[Path]) -> dict[Path, list[Edits]]:
    """A lone input gets them all, so it may have been renamed. Several get theirs by name."""
    found: dict[Path, list[Edits]] = {path: [] for path in inputs}
    for file, edits in zip(files, all_edits(files)):
        owners = [path for path in inputs if len(inputs) == 1 or path.name == edits.source]
        if len(owners) != 1:
            amount = "several inputs have" if owners else "no input has"
            raise UsageError(
                f"{file}: was made for {edits.source}, and {amount} that name. Give that drawing by itself."
            )
        found[owners[0]].append(edits)
    return found


def edits_for(sheet: Sheet, sources: EditsSource) -> Edits | None:
    """Those for this sheet. Any for another page of its file are passed over, and any others are refused."""
    fitting = []
    for edits in all_edits(sources):
        if edits.pages == sheet.pages > 1 and edits.page != sheet.page:
            continue
        if edits.drawing != fingerprint(sheet.drawing):
            raise CadvisionError(
                f"is not the drawing that the edits were made for ({edits.source or 'unnamed'}), or it has "
                "changed since. Run without the edits, and correct that result."
            )
        fitting.append(edits)
    if len(fitting) > 1:
        raise UsageError("Two edits files are for one sheet. Give the later, which holds the earlier too.")
    return fitting[0] if fitting else None
