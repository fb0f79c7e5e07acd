"""A folder in which we replace only what we wrote there, for the same input, and nobody has changed since."""

import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from cadvision.io.files import explaining_write_errors

RECORD = ".cadvision-files"
"""A line of JSON for each file written. Lines are only appended, so that processes can share a folder."""


class _Entry(NamedTuple):
    """One file that we wrote. Inputs appear as digests, so that handing the folder on discloses no paths.

    Attributes:
        file: Its path within the folder.
        name: The name that it shares with the input's other results.
        owners: The inputs that it was made from.
        inputs: Changes when their bytes do.
        answer: Changes when the result for its ``page`` does.
    """

    file: str
    content: str
    name: str
    owners: list[str]
    inputs: str
    page: int
    answer: str


class OutputFolder:
    """Names the results of inputs, and removes those that a new result makes stale.

    Args:
        reserved: Files that no input's result may be called.
        inputs: The whole batch. Their own stems are not handed to others as second names.

    Attributes:
        outdated: Whether a result has been replaced by one that differs.
    """

    def __init__(self, path: str | Path, reserved: Collection[str] = (), inputs: Iterable[Path] = ()) -> None:
        self.path, self._reserved = Path(path), reserved
        self._stems = {source.stem.casefold() for source in inputs}
        self._entries: dict[str, _Entry] = {}
        self._by_name: dict[str, set[str]] = defaultdict(set)
        self._by_owner: dict[str, set[str]] = defaultdict(set)
        self.outdated = False
        self._digests: dict[Path, str] = {}
        with suppress(OSError):
            for line in (self.path / RECORD).read_bytes().splitlines():
                with suppress(ValueError, TypeError):  # A line that was cut short leaves its file the user's.
                    self._remember(_Entry(*json.loads(line)))

    def holds(self, path: Path) -> bool:
        """Whether this is one of the files that we wrote here."""
        place, here = path.resolve(), self.path.resolve()
        return place.is_relative_to(here) and place.relative_to(here).as_posix() in self._entries

    def files_of(self, source: Path, page: int) -> list[Path]:
        """What has been written for this page, now or earlier."""
        return [
            self.path / entry.file for entry in self._recorded([self._owner(source)]) if entry.page == page
        ]

    @contextmanager
    def results(
        self,
        source: Path,
        files: Callable[[str], Sequence[str]],
        answer: str = "",
        page: int = 1,
        stem: str | None = None,
    ) -> Iterator[str]:
        """Yield the name under which to write one input's results: its stem, or else ``STEM-2`` and so on.

        Args:
            files: From a name to the files that will be written.
            answer: Words that differ whenever the result does. Files with another answer are stale.
            stem: In place of the input's. Its results under other stems are left alone.
        """
        owners = [_digest(f"{self._owner(source)} {stem}") if stem else self._owner(source)]
        stem = stem or source.stem
        earlier = [entry for entry in self._recorded(owners) if entry.page]
        numbered = (f"{stem}-{number}" for number in count(2))
        names = chain(
            dict.fromkeys(entry.name for entry in earlier if os.path.exists(self.path / entry.file)),
            [stem],
            (name for name in numbered if name.casefold() not in self._stems),
        )
        name = next(name for name in names if self._is_free(name, files(name), owners))
        if source not in self._digests:
            self._digests[source] = _content(source)
        new = _Entry("", "", name, owners, self._digests[source], page, _digest(answer))
        stale = [e for e in earlier if e.inputs != new.inputs or (e.page == page and e.answer != new.answer)]
        with self._recording(files(name), new, [e for e in stale if self._is_ours(e.file, owners)]):
            yield name

    @contextmanager
    def joint(self, file: str, given: Sequence[Path], found: Sequence[Path]) -> Iterator[Path]:
        """Yield the path for a file that spans inputs. It replaces only one that spans no other inputs.

        Args:
            given: The inputs as they were named, folders too.
            found: The files that those came to.
        """
        covered, (stem, suffix) = set(map(self._owner, [*given, *found])), os.path.splitext(file)
        names = chain([file], (f"{stem}-{number}{suffix}" for number in count(2)))
        name = next(name for name in names if self._may_replace(name, covered))
        with self._recording([name], _Entry("", "", file, list(map(self._owner, given)), "", 0, ""), []):
            yield self.path / name

    def drop_joint(self, file: str, given: Sequence[Path], found: Sequence[Path]) -> None:
        """Remove these inputs' earlier file of this kind, which no longer agrees with their results."""
        covered = set(map(self._owner, [*given, *found]))
        self._remove(entry for entry in self._own(covered) if not entry.page and entry.name == file)

    def _owner(self, source: Path) -> str:
        """By its place from the folder, so that the two can be moved together."""
        place = source.resolve()
        if place.drive == (here := self.path.resolve()).drive:
            place = Path(os.path.relpath(place, here))
        return _digest(place.as_posix())

    def _remember(self, entry: _Entry) -> None:
        if not Path(entry.file).anchor and ".." not in Path(entry.file).parts:
            self._entries[entry.file] = entry
            self._by_name[entry.name.casefold()].add(entry.file)  # without case, as on Windows and macOS
            self._by_owner[entry.owners[0]].add(entry.file)

    def _recorded(self, owners: Collection[str]) -> list[_Entry]:
        files = sorted(chain.from_iterable(self._by_owner.get(owner, ()) for owner in owners))
        return [self._entries[file] for file in files if self._entries[file].owners[0] in owners]

    def _own(self, owners: Collection[str]) -> list[_Entry]:
        return [entry for entry in self._recorded(owners) if self._is_ours(entry.file, owners)]

    def _is_ours(self, file: str, owners: Collection[str]) -> bool:
        entry = self._entries.get(file)
        if entry is None or not all(owner in owners for owner in entry.owners):
            return False
        return _content(self.path / file) == entry.content

    def _may_replace(self, file: str, owners: Collection[str]) -> bool:
        return not os.path.lexists(self.path / file) or self._is_ours(file, owners)

    def _is_free(self, name: str, files: Sequence[str], owners: list[str]) -> bool:
        namesakes = (self._entries[file] for file in self._by_name.get(name.casefold(), ()))
        if any(entry.owners != owners and os.path.exists(self.path / entry.file) for entry in namesakes):
            return False
        return all(
            file.casefold() not in self._reserved and self._may_replace(file, owners) for file in files
        )

    @contextmanager
    def _recording(self, files: Sequence[str], new: _Entry, stale: Sequence[_Entry]) -> Iterator[None]:
        """However the block ends, what it has written is recorded and is not left among older results."""
        before = {file: _stamp(self.path / file) for file in files}
        try:
            yield
        finally:
            if written := [file for file in files if _stamp(self.path / file) != before[file]]:
                entries = [new._replace(file=file, content=_content(self.path / file)) for file in written]
                with explaining_write_errors(self.path / RECORD), (self.path / RECORD).open("ab") as record:
                    record.write("".join(f"\n{json.dumps(entry)}" for entry in entries).encode())
                for entry in entries:
                    self._remember(entry)
                self._remove(entry for entry in stale if entry.file not in written)
                self.outdated |= bool(stale)

    def _remove(self, entries: Iterable[_Entry]) -> None:
        for entry in entries:
            with explaining_write_errors(self.path / entry.file):
                (self.path / entry.file).unlink(missing_ok=True)


def _digest(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:20]


def _content(path: Path) -> str:
    """Empty for what is not a file that can be read."""
    with suppress(OSError), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:20]
    return ""


def _stamp(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        return (status := path.stat()).st_ino, status.st_mtime_ns
    return None
