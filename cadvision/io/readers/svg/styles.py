"""The little of CSS that decides whether an element shows."""

import re
from collections.abc import Iterable

from cadvision.io.readers.svg.coordinates import Attributes

_DECLARATION = re.compile(r"(?<![\w-])(display|visibility)\s*:\s*([\w-]+)")


class Styles:
    """Style sheets, of which the selectors ``.class`` and ``#id`` are understood."""

    def __init__(self, sheets: Iterable[str]) -> None:
        self.rules: dict[str, dict[str, str]] = {}
        for rule in "}".join(sheets).split("}"):
            selectors, _, body = rule.rpartition("{")
            if declarations := _DECLARATION.findall(body):
                for selector in selectors.rpartition("*/")[2].split(","):
                    self.rules.setdefault(selector.strip(), {}).update(declarations)

    def of(self, attributes: Attributes) -> dict[str, str]:
        """An element's own ``display`` and ``visibility``, where it has them."""
        style = {name: attributes[name].strip() for name in ("display", "visibility") if name in attributes}
        if self.rules:
            classes = [f".{name}" for name in attributes.get("class", "").split()]
            for selector in (*classes, f"#{attributes.get('id')}"):
                style.update(self.rules.get(selector, ()))
        style.update(_DECLARATION.findall(attributes.get("style", "")))
        return style
