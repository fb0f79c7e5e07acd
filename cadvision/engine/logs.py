"""Log lines."""

from typing import Any

from mmengine.runner import LogProcessor


class BriefLogProcessor(LogProcessor):
    """Leaves scores by class, which the metrics print as tables, out of the one-line summaries."""

    def _collect_non_scalars(self, runner: Any, mode: str) -> dict:
        return {}
