"""Log lines."""

from typing import Any

from mmengine.runner import LogProcessor


class BriefLogProcessor(LogProcessor):
    """Leaves scores by class, which the metrics print as tables, out of the one-line summary of a test."""

    def get_log_after_epoch(
        self, runner: Any, batch_idx: int, mode: str, with_non_scalar: bool = False
    ) -> tuple:
        return super().get_log_after_epoch(runner, batch_idx, mode)
