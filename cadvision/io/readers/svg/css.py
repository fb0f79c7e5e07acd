"""The cascade: which declarations apply to an element."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

import cssselect2
import tinycss2

from cadvision.io.readers.limits import check_nesting
from cadvision.io.readers.svg.coordinates import Attributes

PROPERTIES = frozenset(
    [
        *("display", "visibility", "opacity", "overflow", "clip-path", "mask", "color"),
        *("background", "background-color", "transform", "transform-origin", "transform-box"),
        *("fill", "fill-opacity", "fill-rule", "stroke", "stroke-opacity", "stroke-width", "vector-effect"),
        *("font", "font-size", "text-anchor", "dominant-baseline"),
    ]
)
Declarations = tuple[dict[str, str], dict[str, str]]
"""The normal ones, and the ``!important`` ones."""

_MEDIA_THAT_HOLDS = re.compile(
    r"all|screen|\(\s*(min-[\w-]+\s*:.*|orientation\s*:\s*landscape|prefers-color-scheme\s*:\s*light|color)\s*\)"
)
"""A browser's, in a large window with a light theme."""


class Cascade:
    """A document's style sheets. Those that it only links to are never loaded.

    Attributes:
        matches: For each element, the declarations of the rules that match it, weakest first.
        paints: Whether any rule names a fill or a stroke.
        links_out: Whether it links to a style sheet that is not just a font's.
    """

    def __init__(self, root: Any) -> None:
        matcher, self.matches = cssselect2.Matcher(), {}
        sheets = [sheet.text or "" for sheet in root.iter("{*}style") if _holds(sheet.get("media", "all"))]
        self.links_out = root.xpath("boolean(/processing-instruction('xml-stylesheet'))") or any(
            "font" not in link for sheet in sheets for link in re.findall(r"@import[^;]*", sheet)
        )
        rules = [rule for sheet in sheets for rule in _rules(tinycss2.parse_stylesheet(sheet, True, True))]
        self.paints = False
        for rule in rules:
            declarations = _declarations(tinycss2.serialize(rule.content))
            self.paints |= not {"fill", "stroke"}.isdisjoint(declarations[0] | declarations[1])
            with suppress(cssselect2.SelectorError):
                for selector in cssselect2.compile_selector_list(rule.prelude):
                    matcher.add_selector(selector, declarations)
        if rules:
            for element in cssselect2.ElementWrapper.from_xml_root(root).iter_subtree():
                if found := [payload for _, _, pseudo, payload in matcher.match(element) if not pseudo]:
                    self.matches[element.etree_element] = found

    def of(self, element: Any, attributes: Attributes) -> dict[str, str]:
        """What is declared for this element itself, by attribute, style sheet or ``style``."""
        style = {name: value.strip() for name, value in attributes.items() if name in PROPERTIES}
        layers = self.matches.get(element, [])
        if "style" in attributes:
            layers = [*layers, _declarations(attributes["style"])]
        for importance in (0, 1):
            for declarations in layers:
                style.update(declarations[importance])
        return style


def _rules(nodes: list[Any], depth: int = 0) -> Iterator[Any]:
    check_nesting(depth)
    for node in nodes:
        if node.type == "qualified-rule":
            yield node
        elif node.type == "at-rule" and node.content:
            keyword, condition = node.lower_at_keyword, tinycss2.serialize(node.prelude)
            if keyword in ("layer", "supports") or (keyword == "media" and _holds(condition)):
                yield from _rules(tinycss2.parse_stylesheet(node.content, True, True), depth + 1)


def _holds(queries: str) -> bool:
    for query in re.sub(r"/\*.*?\*/|\bonly\b", "", queries.lower()).split(","):
        terms = (query.strip().removeprefix("not ") or "all").split(" and ")
        if all(_MEDIA_THAT_HOLDS.fullmatch(term.strip()) for term in terms) != query.strip().startswith(
            "not "
        ):
            return True
    return False


@lru_cache(1024)
def _declarations(text: str) -> Declarations:
    found: Declarations = {}, {}
    for node in tinycss2.parse_blocks_contents(text, True, True):
        if node.type == "declaration" and (node.lower_name in PROPERTIES or node.name.startswith("--")):
            value = tinycss2.serialize(token for token in node.value if token.type != "comment")
            found[node.important][node.name if node.name.startswith("--") else node.lower_name] = (
                value.strip()
            )
    return found
