"""The YAML file that says which layers and blocks hold which classes."""

import colorsys
import difflib
import fnmatch
import math
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

import yaml

from cadvision.io.readers.limits import UnreadableError, check_size
from cadvision.io.readers.reading import reading
from cadvision.structures.classes import FLOORPLANCAD, IGNORE, ClassTable

DEFAULT_RADIUS = 0.4
MAX_RULES_BYTES = 1_000_000
_SECTIONS = ("layers", "blocks", "things", "stuff")
XREF_PREFIX = re.compile(r".*(\||\$\d+\$)")


@dataclass(frozen=True)
class Rule:
    """``pattern`` ignores case, and ``*`` and ``?`` are its only wildcards.

    Attributes:
        labels: The class of what it matches, or the classes among which a model chooses.
    """

    pattern: str
    labels: tuple[int, ...]
    line: int

    def matches(self, name: str) -> bool:
        """A name from an XREF, such as ``core$0$WALL``, also matches without its prefix."""
        return any(_matches(form, self.pattern) for form in (name, XREF_PREFIX.sub("", name)))


@dataclass(frozen=True)
class Rules:
    classes: ClassTable
    layers: tuple[Rule, ...]
    blocks: tuple[Rule, ...]


def read_rules(path: str | Path) -> Rules:
    """Every value is taken as text, so that a layer can be called ``010`` or ``no``."""
    with reading(Path(path)):
        check_size(Path(path).stat().st_size, MAX_RULES_BYTES, "bytes")
        sections = {}
        for key, value in _pairs(_compose(Path(path)), "`layers:` or `blocks:`"):
            if _key(key.value) not in _SECTIONS:
                raise _fault(key, f"'{key.value}' is not a section. Use {', '.join(_SECTIONS)}.")
            sections[_key(key.value)] = value
        classes = _classes(sections.get("things"), sections.get("stuff"))
        rules = Rules(
            classes, _rules(sections.get("layers"), classes), _rules(sections.get("blocks"), classes)
        )
        if not (rules.layers or rules.blocks):
            raise UnreadableError("holds no rules. Under `layers:`, write lines such as `A-WALL: wall`.")
        return rules


def _compose(path: Path) -> yaml.Node | None:
    try:
        return yaml.compose(path.read_bytes(), yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        way_out = "Indent with spaces, and put a name in quotes if it starts with * or holds : or #."
        raise UnreadableError(f"line {line}: is not valid YAML ({error.problem}). {way_out}") from error
    except (yaml.YAMLError, RecursionError) as error:
        raise UnreadableError("is not YAML text in UTF-8. Save it with that encoding.") from error


def _key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).split()).casefold()


def _fault(node: yaml.Node, message: str) -> UnreadableError:
    return UnreadableError(f"line {node.start_mark.line + 1}: {message}")


def _text(node: yaml.Node) -> str:
    if not isinstance(node, yaml.ScalarNode) or not node.value.strip():
        raise _fault(node, "expected one name here.")
    return node.value.strip().encode(errors="replace").decode()


def _pairs(node: yaml.Node | None, expected: str) -> list[tuple[yaml.Node, yaml.Node]]:
    if node is None or not node.value:
        return []
    if not isinstance(node, yaml.MappingNode):
        raise _fault(node, f"expected {expected}, with a space after each colon.")
    seen = set()
    for key, _ in node.value:
        if _key(_text(key)) in seen:
            raise _fault(key, f"'{key.value}' is given twice. Keep one.")
        seen.add(_key(key.value))
    return node.value


def _rules(node: yaml.Node | None, classes: ClassTable) -> tuple[Rule, ...]:
    labels = {_key(name): label for label, name in enumerate(classes.names)} | {"ignore": IGNORE}
    rules = []
    for pattern, target in _pairs(node, "lines such as `A-WALL: wall`"):
        listed = target.value if isinstance(target, yaml.SequenceNode) and target.value else [target]
        named = sorted({label for name in listed for label in _labels(name, labels)})
        if IGNORE in named and len(named) > 1:
            raise _fault(target, "`ignore` is no class to choose from. Give it alone.")
        rules.append(Rule(_text(pattern), tuple(named), pattern.start_mark.line + 1))
    return tuple(rules)


def _labels(node: yaml.Node, labels: dict[str, int]) -> list[int]:
    """Of the class with this name, or else of those that it matches as a pattern."""
    if (name := _key(_text(node))) in labels:
        return [labels[name]]
    if matched := [label for known, label in labels.items() if label > 0 and _matches(known, name)]:
        return matched
    closest = difflib.get_close_matches(name, labels, 1, 0)[0]
    way_out = "For classes of your own, list them all under `things:` and `stuff:`."
    raise _fault(node, f"'{node.value}' is not a class. Did you mean '{closest}'? {way_out}")


def _matches(name: str, pattern: str) -> bool:
    return fnmatch.fnmatchcase(_key(name), _key(pattern).replace("[", "[[]"))


def _classes(things: yaml.Node | None, stuff: yaml.Node | None) -> ClassTable:
    """A class that FloorPlanCAD also has keeps its spelling, colour and radius."""
    known = {entry.name: entry for entry in FLOORPLANCAD.entries}
    rows: dict[str, dict] = {}
    for section, thing in ((things, True), (stuff, False)):
        for node, radius in _listed(section):
            if (key := _key(_text(node))) in (*rows, "background", "ignore"):
                raise _fault(node, f"there is a class '{node.value}' already. Remove this one.")
            namesake = known.get(key)
            red_green_blue = colorsys.hls_to_rgb(len(rows) * 0.382 % 1, 0.43, 0.75)
            rows[key] = dict(
                name=key if namesake else _text(node),
                thing=thing,
                colour=namesake.colour
                if namesake
                else "#" + bytes(int(255 * c) for c in red_green_blue).hex(),
                radius=thing * (radius or (namesake and namesake.radius) or DEFAULT_RADIUS),
            )
    return ClassTable.from_plain(list(rows.values())) if rows else FLOORPLANCAD


def _listed(section: yaml.Node | None) -> list[tuple[yaml.Node, float]]:
    """Names, as a list or each with its radius; 0 where none is given."""
    if isinstance(section, yaml.SequenceNode):
        return [(node, 0.0) for node in section.value]
    listed = []
    for name, value in _pairs(section, "a list such as `[door, window]`, or lines such as `door: 0.4`"):
        try:
            radius = float(_text(value))
        except ValueError:
            radius = math.nan
        if not 0.01 <= radius <= 100:
            raise _fault(value, f"'{value.value}' is not a radius. Give metres, such as 0.4.")
        listed.append((name, radius))
    return listed
