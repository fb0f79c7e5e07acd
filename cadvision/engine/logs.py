"""Log lines."""

import logging
from typing import Any

from mmengine.runner import LogProcessor

_PREAMBLE = (
    "System environment:",
    "Config:",
    "Hooks will be",
    "Distributed training is not used",
    "Exp name:",
    "Advance dataloader",
)


def spare_the_terminal(logger: logging.Logger) -> None:
    """Keep MMEngine's long preamble in the log file alone, and let that hold any name."""
    for handler in logger.handlers:
        if not isinstance(handler, logging.FileHandler):
            handler.addFilter(lambda record: not str(record.msg).lstrip("\n-").startswith(_PREAMBLE))
        elif handler.stream:
            handler.stream.reconfigure(encoding="utf-8", errors="backslashreplace")


class BriefLogProcessor(LogProcessor):
    """Leaves scores by class, which the metrics print as tables, out of the one-line summaries."""

    def _collect_non_scalars(self, runner: Any, mode: str) -> dict:
        return {}
