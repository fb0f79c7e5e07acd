"""An SVG file as a ``Sheet`` in the root's user units."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from lxml import etree

from cadvision.io.readers.blocks import INHERITED_LAYER, Block, Pen, Placement
from cadvision.io.readers.explode import explode
from cadvision.io.readers.limits import UnreadableError, check_nesting, check_unparsed
from cadvision.io.readers.reading import reading, refuse_if_all_skipped
from cadvision.io.readers.svg import floorplancad
from cadvision.io.readers.svg.coordinates import (
    Attributes,
    Viewport,
    affine,
    fit_view_box,
    parse_transform,
    printed_scale,
    view_box,
)
from cadvision.io.readers.svg.paths import draw_path
from cadvision.io.readers.svg.shapes import SHAPES
from cadvision.io.readers.svg.styles import Styles
from cadvision.structures.crop import Crop
from cadvision.structures.sheet import Paper, Sheet

SVG = "http://www.w3.org/2000/svg"
INKSCAPE = "http://www.inkscape.org/namespaces/inkscape"
_CONTAINERS = ("g", "a", "switch", "svg")
_NOT_LINES = ("text", "flowRoot", "image", "foreignObject")
_KINDS = {
    tag: kind for kind in (*SHAPES, *_CONTAINERS, *_NOT_LINES, "use") for tag in (kind, f"{{{SVG}}}{kind}")
}
_STYLING = frozenset(["style", "class", "id", "display", "visibility"])
_PAINT = ("fill", "stroke", "stroke-width", "tag", floorplancad.ID)
_MOST_GUESSED_LAYERS = 64
"""More outermost groups than this hold objects. Taken for layers, they would mislead the spotter."""
_GLYPH = re.compile(r"#(glyph-?\d+-\d+|font_\d+_\w+)")
"""How Cairo and MuPDF refer to the letters that they turn into paths."""


def read_svg(path: str | Path) -> Sheet:
    """Read the lines and curves, with FloorPlanCAD's labels and scale if the file is in its format."""
    with reading(Path(path)):
        root = _parse(Path(path))
        attributes = dict(root.items())
        etree.strip_attributes(root, *_PAINT)  # Far cheaper than bringing them into Python.
        reader = _Reader(root)
        sheet, tags = explode(reader.read())
        drawing = sheet.drawing.replace(layer_names=list(reader.layers), handles=reader.handles, y_down=True)
        box = view_box(attributes)
        edges = (box[0], box[1], box[0] + box[2], box[1] + box[3]) if box else tuple(drawing.bounds.tolist())
        if floorplancad.is_tile(attributes, reader.marks):
            tile = Crop.of(drawing, edges) if box else drawing
            return sheet.replace(drawing=floorplancad.with_labels(tile, attributes, list(reader.marks), tags))
        if "image" in sheet.skipped and len(drawing) <= 4 * sheet.skipped["image"]:
            raise UnreadableError(
                "only wraps an image. Export the plan from the CAD program as DXF, or as SVG with real lines."
            )
        refuse_if_all_skipped(sheet)
        if len(reader.guessed_layers) > _MOST_GUESSED_LAYERS:
            guessed = np.isin(drawing.layer, list(reader.guessed_layers))
            drawing = drawing.replace(layer=np.where(guessed, INHERITED_LAYER, drawing.layer))
        return sheet.replace(drawing=drawing, paper=Paper(edges, printed_scale(attributes)))


def _parse(path: Path) -> Any:
    parser = etree.XMLParser(
        resolve_entities="internal",
        no_network=True,
        huge_tree=True,
        remove_blank_text=True,
        collect_ids=False,
    )
    content = path.read_bytes()
    check_unparsed(content, _primitive_counts)
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        raise UnreadableError(f"is truncated or not valid XML ({error.msg}). Export it again.") from error
    if _KINDS.get(root.tag) != "svg":
        raise UnreadableError("is XML but not SVG. Export the plan as DXF or SVG.")
    return root


def _primitive_counts(content: bytes) -> Iterator[int]:
    yield from map(content.count, (b"<path", b"<line ", b"<circle", b"<rect", b"<poly", b"<use"))
    paths = re.findall(rb' d="([^"]{40,}+)"(?! %b)' % floorplancad.CHAIN.encode(), content)
    data = b"".join(paths)
    yield len(data) - len(data.translate(None, b"LHVCSQTAlhvcsqta")) - len(paths)


class _Scope(NamedTuple):
    """What an element inherits."""

    viewport: Viewport
    pen: Pen = Pen()
    visible: bool = True
    depth: int = 0


class _Reader:
    """Walks the tree. The target of a ``use`` becomes a block."""

    def __init__(self, root: Any) -> None:
        self.root = root
        self.styles = Styles(sheet.text or "" for sheet in root.iter("{*}style"))
        self.layers = {"0": INHERITED_LAYER}
        self.guessed_layers: set[int] = set()
        self.handles: list[str] = []
        self.marks: dict[floorplancad.Marks, int] = {}
        self.blocks: dict[str, Block] = {}

    @cached_property
    def by_id(self) -> dict[str, Any]:
        return {element.get("id"): element for element in reversed(list(self.root.iter(etree.Element)))}

    def read(self) -> Block:
        attributes, block = dict(self.root.items()), Block()
        viewport = Viewport(300, 150)
        with suppress(ValueError):
            viewport = Viewport(*viewport.lengths(attributes, "width", "height", default="100%"))
        if box := view_box(attributes):
            viewport = Viewport(*box[2:])
        self.add_all(block, self.root, _Scope(viewport))
        return block

    def add_all(self, block: Block, elements: Any, outer: _Scope) -> None:
        """Most elements of a CAD export are paths with only data and labels. They take a short cut."""
        check_nesting(outer.depth)
        pens: dict[floorplancad.Marks, Pen | None] = {}
        for element in elements:
            if not (kind := _KINDS.get(element.tag)):
                continue
            try:
                items = element.items()
                if kind == "path" and items and items[0][0] == "d":
                    if (rest := tuple(items[1:])) not in pens:
                        bare = outer.visible and all(name in floorplancad.MARKS for name, _ in rest)
                        pens[rest] = self.marked(outer.pen, rest) if bare else None
                    if pen := pens[rest]:
                        block.pen = pen
                        draw_path(block, items[0][1])
                        continue
                attributes = dict(items)
                scope = self.styled(attributes, outer)
                if scope is None or not (scope.visible or kind in _CONTAINERS):
                    block.skipped["hidden"] += 1
                elif kind in _NOT_LINES:
                    block.skipped[kind] += 1
                elif "transform" in attributes:
                    with block.transformed(parse_transform(attributes["transform"])):
                        self.add(block, element, kind, attributes, scope)
                else:
                    self.add(block, element, kind, attributes, scope)
            except (ValueError, ArithmeticError):
                block.skipped[f"damaged {kind}"] += 1

    def marked(self, pen: Pen, marks: floorplancad.Marks) -> Pen:
        """This pen, tagged with an element's labels. A symbol's primitives share one tag."""
        return Pen(pen.layer, pen.source, self.marks.setdefault(marks, len(self.marks))) if marks else pen

    def styled(self, attributes: Attributes, scope: _Scope) -> _Scope | None:
        """The scope under this element's style and id, or None if it is not displayed."""
        if _STYLING.isdisjoint(attributes):
            return scope
        style = self.styles.of(attributes)
        if style.get("display") == "none":
            return None
        if style.get("visibility", "inherit") != "inherit":
            scope = scope._replace(visible=style["visibility"] == "visible")
        if "id" in attributes:
            self.handles.append(attributes["id"])
            scope = scope._replace(pen=Pen(scope.pen.layer, len(self.handles) - 1))
        return scope

    def add(self, block: Block, element: Any, kind: str, attributes: Attributes, scope: _Scope) -> None:
        pen = scope.pen
        if kind in SHAPES:
            block.pen = self.marked(pen, tuple(i for i in attributes.items() if i[0] in floorplancad.MARKS))
            SHAPES[kind](block, attributes, scope.viewport)
        elif kind == "use":
            self.place(block, attributes, scope)
        elif kind == "svg":
            x, y = scope.viewport.lengths(attributes, "x", "y")
            size = scope.viewport.lengths(attributes, "width", "height", default="100%")
            inner = Viewport(*(view_box(attributes) or size)[-2:])
            with block.transformed(affine(e=x, f=y) @ fit_view_box(attributes, *size)):
                self.add_all(block, element, scope._replace(viewport=inner, depth=scope.depth + 1))
        else:
            if (layer := self.layer_of(attributes, top=not scope.depth)) is not None:
                pen = Pen(layer)
            children = element
            if kind == "switch":
                children = [c for c in element if _KINDS.get(c.tag, "foreignObject") != "foreignObject"][:1]
            self.add_all(block, children, _Scope(scope.viewport, pen, scope.visible, scope.depth + 1))

    def layer_of(self, attributes: Attributes, top: bool) -> int | None:
        """Inkscape and LibreCAD mark their layers. In other files each outermost group is one."""
        local = {key.rpartition("}")[2]: value for key, value in attributes.items()}
        marked = "layername" in local or local.get("groupmode") == "layer"
        if not (top or marked):
            return None
        names = (local.get(key) for key in ("layername", "label", "data-name", "id"))
        name = next(filter(None, names), f"layer {len(self.layers)}")
        layer = self.layers.setdefault(name, len(self.layers))
        if not marked:
            self.guessed_layers.add(layer)
        return layer

    def place(self, block: Block, attributes: Attributes, scope: _Scope) -> None:
        link = attributes.get("href") or attributes.get("{http://www.w3.org/1999/xlink}href", "")
        target = self.by_id.get(link[1:]) if link.startswith("#") else None
        if target is None or _GLYPH.fullmatch(link):
            block.skipped["unresolved use" if target is None else "text"] += 1
            return
        x, y = scope.viewport.lengths(attributes, "x", "y")
        matrix: np.ndarray = affine(e=x, f=y)
        is_symbol = etree.QName(target).localname in ("symbol", "svg")
        if is_symbol:
            own = dict(target.items())
            matrix @= fit_view_box(
                own, *scope.viewport.lengths({**own, **attributes}, "width", "height", default="100%")
            )
        if link not in self.blocks:
            self.blocks[link] = Block(link[1:])
            inside = _Scope(scope.viewport, depth=scope.depth + 1)
            self.add_all(self.blocks[link], target if is_symbol else [target], inside)
        block.placements.append(Placement(self.blocks[link], matrix, scope.pen))
