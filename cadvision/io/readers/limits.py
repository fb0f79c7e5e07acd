"""How large a drawing may be. Each limit is checked before the work that it bounds."""

from collections.abc import Callable, Iterable
from itertools import accumulate

from cadvision.errors import CadvisionError

MAX_FILE_BYTES = 500_000_000
MAX_PRIMITIVES = 5_000_000
MAX_VERTICES = 50_000_000
MAX_TEXTS = 1_000_000
MAX_NESTING = 100
MAX_COORDINATE = 1e15


class UnreadableError(CadvisionError):
    """A fault found deep in a reader, which ``reading`` completes with the file's name."""


def check_size(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise UnreadableError(
            f"holds more than the limit of {limit:,} {what}. Save the part that you need by itself."
        )


def check_unparsed(content: bytes, counts: Callable[[bytes], Iterable[int]]) -> None:
    """Add up what ``counts`` sees in the bytes, since parsing millions takes minutes and gigabytes."""
    if len(content) > 2 * MAX_PRIMITIVES:  # No primitive is written in fewer than two bytes.
        for total in accumulate(counts(content)):
            check_size(total, MAX_PRIMITIVES, "primitives")


def check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise UnreadableError(
            f"nests blocks or groups deeper than the limit of {MAX_NESTING}. Explode the outer ones."
        )
