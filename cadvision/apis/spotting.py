"""Spotting symbols in a drawing."""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

from cadvision.analysis.edits_matching import EditsSource, edits_for
from cadvision.analysis.pipeline import PHASES, Pipeline
from cadvision.analysis.request import Request
from cadvision.apis.spot_result import SpotResult
from cadvision.apis.zoo import get_model, inferencer_for, load_config
from cadvision.engine.catalog import CONFIGS
from cadvision.errors import CadvisionError, UsageError
from cadvision.io.formats import DEFAULT_SPOT_MODEL
from cadvision.io.readers import page_numbers, read_sheet
from cadvision.io.readers.rules import Rules, read_rules
from cadvision.structures.drawing import Drawing
from cadvision.structures.plan import Plan
from cadvision.structures.sheet import Sheet

Source = str | Path | Sheet | Drawing


class SpottingInferencer:
    """Loads a model once and serves many drawings.

    Args:
        model: A name from ``list_models``, or a config file, which may set ``stages`` and ``surveyor``.
        weights: A checkpoint; the bundled weights if None.
    """

    def __init__(
        self, model: str | Path = DEFAULT_SPOT_MODEL, weights: str | Path | None = None, device: str = "cpu"
    ) -> None:
        self.model = get_model(model, weights, device)
        if not hasattr(self.model, "spot"):
            raise UsageError(f"{model}: is not a spotting model. Try {DEFAULT_SPOT_MODEL}.")
        usual, own = load_config(CONFIGS / "_base_" / "stages.py"), self.model.cfg
        self.pipeline = Pipeline({**usual.stages, **own.get("stages", {})})
        self.surveyor = get_model(**{**usual.surveyor, **own.get("surveyor", {})}, device=device)

    def __call__(
        self,
        source: Source,
        units: str | float | None = None,
        progress: Callable[[int, int], None] | None = None,
        *,
        page: int | None = None,
        ignore_names: bool = False,
        all_views: bool = False,
        rules: str | Path | Rules | None = None,
        edits: EditsSource = (),
        phases: Sequence[str] = PHASES,
    ) -> SpotResult:
        """Spot one sheet: a file, one page of a file, a ``Sheet`` or a ``Drawing``.

        Args:
            units: mm, cm, m, in, ft, a page's scale such as 1:100, or the metres in one drawing unit.
                Inferred if None.
            progress: Called with the tiles done and the tiles in all.
            page: From 1. A file of several pages needs it.
            ignore_names: Take classes from geometry alone.
            all_views: Take the whole sheet for one plan, sections and legends too.
            rules: A rules file. What it names outranks the model.
            edits: Files of corrections saved from the viewer, one for each page.
            phases: Which of the config's ``stages`` to run.
        """
        if isinstance(source, str | os.PathLike):
            sheet, path = read_sheet(source, _only_page(source, page)), Path(source)
        elif isinstance(source, Sheet | Drawing):
            sheet, path = source if isinstance(source, Sheet) else Sheet(source), Path("drawing")
        else:
            raise UsageError(f"Give one path or Drawing at a time, not a {type(source).__name__}.")
        rules = rules if rules is None or isinstance(rules, Rules) else read_rules(rules)
        try:
            request = Request(
                self.model,
                self.surveyor,
                units,
                ignore_names,
                progress,
                all_views,
                rules,
                edits_for(sheet, edits),
            )
            return SpotResult(self.pipeline(Plan.of(sheet, path.name), request, phases), path)
        except UsageError:
            raise
        except CadvisionError as error:
            raise CadvisionError(f"{path}: {error}") from error

    def each_page(
        self, path: str | Path, pages: Collection[int] | None = None, **options: Any
    ) -> Iterator[SpotResult]:
        """A result for every page, or for these. Each is read only when it is asked for."""
        return (self(path, page=page, **options) for page in page_numbers(path, pages))


def _only_page(path: str | Path, page: int | None) -> int:
    first, *others = page_numbers(path, None if page is None else [page])
    if others:
        raise UsageError(f"{path}: has {len(others) + 1} pages. Give page=, or use `each_page`.")
    return first


def spot(
    source: Source,
    units: str | float | None = None,
    model: str | Path = DEFAULT_SPOT_MODEL,
    weights: str | Path | None = None,
    device: str = "cpu",
    **options: Any,
) -> SpotResult:
    """Find the symbols on one sheet. See :class:`SpottingInferencer` for the arguments."""
    inferencer = inferencer_for(SpottingInferencer, model, weights, device)
    return inferencer(source, units, **options)
