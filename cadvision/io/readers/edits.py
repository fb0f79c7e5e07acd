"""The file of corrections that the viewer saves."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from cadvision.io.readers.limits import UnreadableError, check_size
from cadvision.io.readers.reading import reading
from cadvision.structures.classes import FLOORPLANCAD, SymbolClass
from cadvision.structures.edits import FORMAT, SCALE_RANGE, Edits, Label, RoomName, ViewEdit
from cadvision.structures.view import OTHER, PLAN

MAX_EDITS_BYTES = 100_000_000
_WAY_OUT = "Save the edits from the viewer again."
T = TypeVar("T")


def read_edits(path: str | Path) -> Edits:
    """Everything is checked here, except that the edits fit a drawing."""
    with reading(Path(path)):
        check_size(Path(path).stat().st_size, MAX_EDITS_BYTES, "bytes")
        try:
            content = json.loads(Path(path).read_bytes())
        except (ValueError, RecursionError) as error:
            raise UnreadableError(f"is not JSON ({error}). {_WAY_OUT}") from error
        if not (isinstance(content, dict) and {"format", "drawing"} <= content.keys()):
            raise UnreadableError("is not an edits file. Give the one that the viewer's Save menu writes.")
        if content["format"] != FORMAT:
            raise UnreadableError(
                f"has the format {content['format']!r}, and this version reads {FORMAT}. Upgrade cadvision."
            )
        try:
            return _consistent(_edits(**content))
        except (TypeError, ValueError) as error:
            raise UnreadableError(f"is damaged: {error}. {_WAY_OUT}") from error


def _edits(**content: Any) -> Edits:
    given = _fields(content, ["format", "drawing"], Edits("").to_plain())
    return Edits(
        drawing=_text(given["drawing"]),
        source=_text(given["source"]),
        page=_whole(given["page"]),
        pages=_whole(given["pages"]),
        metres_per_unit=_scale(given["metres_per_unit"]),
        views=_each(given, "views", _view),
        classes=_each(given, "classes", _class),
        labels=_each(given, "labels", _label),
        rooms=_each(given, "rooms", _room),
        outlines=_text(given["outlines"]),
    )


def _consistent(edits: Edits) -> Edits:
    known = {name.casefold() for name in (*FLOORPLANCAD.names, *(entry.name for entry in edits.classes))}
    seen: set[int] = set()
    for name, primitives in edits.labels:
        if name.casefold() not in known:
            raise ValueError(f"the class {name!r} is not among its classes")
        if twice := seen.intersection(primitives):
            raise ValueError(f"the primitive {min(twice)} is labelled twice")
        seen.update(primitives)
    return edits


def _view(entry: Any) -> ViewEdit:
    given = _fields(entry, ["bbox"], dict(kind=None, metres_per_unit=None))
    if given["kind"] not in (PLAN, OTHER, None):
        raise ValueError(f"the kind is neither {PLAN} nor {OTHER}")
    return ViewEdit(_numbers(given["bbox"], 4), given["kind"], _scale(given["metres_per_unit"]))


def _class(entry: Any) -> SymbolClass:
    given = _fields(entry, ["name", "thing", "colour", "radius"], {})
    if not isinstance(given["thing"], bool):
        raise ValueError("thing is neither true nor false")
    return SymbolClass(_text(given["name"]), given["thing"], given["colour"], *_numbers([given["radius"]], 1))


def _label(entry: Any) -> Label:
    given = _fields(entry, ["class", "primitives"], {})
    return Label(_text(given["class"]), [_whole(identity) for identity in _list(given["primitives"])])


def _room(entry: Any) -> RoomName:
    given = _fields(entry, ["point", "name"], {})
    return RoomName(_numbers(given["point"], 2), _text(given["name"]))


def _each(given: dict[str, Any], key: str, read: Callable[[Any], T]) -> list[T]:
    found: list[T] = []
    try:
        for entry in _list(given[key]):
            found.append(read(entry))
    except ValueError as error:
        raise ValueError(f"in {key}[{len(found)}], {error}") from error
    return found


def _fields(entry: Any, needed: list[str], defaults: dict[str, Any]) -> dict[str, Any]:
    _expect(isinstance(entry, dict), entry, "an object")
    if missing := [key for key in needed if key not in entry]:
        raise ValueError(f"{missing[0]!r} is missing")
    if unknown := [key for key in entry if key not in (*needed, *defaults)]:
        raise ValueError(f"{unknown[0]!r:.40} is not a key")
    return defaults | entry


def _expect(holds: bool, value: Any, what: str) -> None:
    if not holds:
        raise ValueError(f"{value!r:.40} is not {what}")


def _list(value: Any) -> list[Any]:
    _expect(isinstance(value, list), value, "a list")
    return value


def _text(value: Any) -> str:
    _expect(isinstance(value, str), value, "text")
    return value.encode(errors="replace").decode()


def _whole(value: Any) -> int:
    _expect(type(value) is int and 0 <= value < 2**62, value, "a whole number from 0")
    return value


def _numbers(values: Any, count: int) -> Any:
    numbers = all(type(value) in (int, float) and abs(value) < 1e300 for value in _list(values))
    _expect(numbers and len(values) == count, values, f"{count} number{'s' * (count > 1)}")
    return tuple(map(float, values))


def _scale(value: Any) -> float | None:
    if value is None:
        return None
    least, most = SCALE_RANGE
    _expect(type(value) in (int, float) and least <= value <= most, value, "the metres in one drawing unit")
    return float(value)
