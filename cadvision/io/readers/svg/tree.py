"""An SVG document's elements, drawn into blocks. The target of a ``use`` becomes a block of its own."""

import re
from collections.abc import Hashable, Mapping
from contextlib import nullcontext, suppress
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import shapely
from lxml import etree

from cadvision.geometry.shapes import mapped
from cadvision.io.readers.blocks import INHERITED_LAYER, WHITE, Block, Fill, Pen, Placement
from cadvision.io.readers.explode import explode
from cadvision.io.readers.lettering import Note
from cadvision.io.readers.limits import MAX_PRIMITIVES, check_nesting, check_size
from cadvision.io.readers.painting import cover_of
from cadvision.io.readers.svg import floorplancad
from cadvision.io.readers.svg.coordinates import (
    Attributes,
    Viewport,
    affine,
    fit_view_box,
    parse_transform,
    transform_origin,
    view_box,
)
from cadvision.io.readers.svg.css import Cascade
from cadvision.io.readers.svg.paths import draw_path
from cadvision.io.readers.svg.shapes import SHAPES
from cadvision.io.readers.svg.styles import Style, link_in, paint_of
from cadvision.io.readers.svg.text import lines_of

SVG = "http://www.w3.org/2000/svg"
INKSCAPE = "http://www.inkscape.org/namespaces/inkscape"
_CONTAINERS = ("g", "a", "switch", "svg")
_NOT_LINES = ("flowRoot", "image", "foreignObject")
KINDS = {
    tag: kind
    for kind in (*SHAPES, *_CONTAINERS, *_NOT_LINES, "use", "text")
    for tag in (kind, f"{{{SVG}}}{kind}")
}
_UNPAINTED = Style(fill="none", stroke="black", stroke_width=1e-300)
"""For a file that names no paint at all. It leaves that to the page around it, or to a plotter."""
_NAMES_PAINT = "boolean(//*[@fill or @stroke or contains(@style, 'fill') or contains(@style, 'stroke')])"
_GLYPH = re.compile(r"#(glyph-?\d+-\d+|font_\d+_\w+|DejaVu[\w-]+-[0-9a-f]+)")
"""How Cairo, MuPDF and Matplotlib refer to the letters that they turn into paths."""
_BOX_UNITS = {"clipPath": "clipPathUnits", "mask": "maskContentUnits"}


class _Scope(NamedTuple):
    """What an element inherits.

    Attributes:
        clipping: Whether it is part of a ``clipPath``, where any shape counts as filled.
    """

    viewport: Viewport
    style: Style
    pen: Pen = Pen()
    depth: int = 0
    clipping: bool = False


class Tree:
    """Walks one document.

    Args:
        painted: Whether paint, clips and text count. They do not in a labelled tile.

    Attributes:
        ids: The ids that a tile gives its primitives, by their row in the root's block.
        ground: The colour of the page.
    """

    def __init__(self, root: Any, painted: bool) -> None:
        self.root, self.painted, self.cascade = root, painted, Cascade(root)
        self.layers = {"0": INHERITED_LAYER}
        self.guessed_layers: set[int] = set()
        self.handles: list[str] = []
        self.ids: dict[int, str] = {}
        self.marks: dict[floorplancad.Marks, int] = {}
        self.ground: Hashable = WHITE
        self.blocks: dict[tuple, Block] = {}
        self.covers: dict[tuple, shapely.Geometry | None] = {}
        self.styles: dict[tuple, Style] = {}
        self.revisited = 0
        self.top = _wrappers(root) if painted else 0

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
        declared = self.cascade.of(self.root, attributes)
        colour, alpha = paint_of(declared.get("background-color", declared.get("background", "none")))
        self.ground = colour if alpha == 1 else WHITE
        names_paint = self.painted and (self.cascade.paints or self.root.xpath(_NAMES_PAINT))
        style = (Style() if names_paint else _UNPAINTED).under(declared, viewport)
        self.add_all(block, self.root, _Scope(viewport, style))
        return block

    def add_all(self, block: Block, elements: Any, outer: _Scope) -> None:
        """Most elements of a tile are paths with only data and labels. They take a short cut."""
        check_nesting(outer.depth)
        pens: dict[floorplancad.Marks, Pen | None] = {}
        plain = not (self.painted or self.cascade.matches) and outer.style.visibility == "visible"
        for element in elements:
            if not (kind := KINDS.get(element.tag)):
                continue
            try:
                items = element.items()
                if plain and kind == "path" and items and items[0][0] == "d":
                    if items[-1][0] == floorplancad.ID:
                        self.ids[len(block)] = items.pop()[1]
                    if (rest := tuple(items[1:])) not in pens:
                        bare = all(name in floorplancad.MARKS for name, _ in rest)
                        pens[rest] = self.marked(outer.pen, rest) if bare else None
                    if pen := pens[rest]:
                        block.pen = pen
                        draw_path(block, items[0][1])
                        continue
                self.add_styled(block, element, kind, dict(items), outer)
            except (ValueError, ArithmeticError):
                block.skipped[f"damaged {kind}"] += 1

    def marked(self, pen: Pen, marks: floorplancad.Marks) -> Pen:
        """This pen, tagged with an element's labels. A symbol's primitives share one tag."""
        return Pen(pen.layer, pen.source, self.marks.setdefault(marks, len(self.marks))) if marks else pen

    def style_of(self, declared: Mapping[str, str], outer: Style, viewport: Viewport) -> Style | None:
        """None if the element is not displayed."""
        if declared.get("display", "").lower() == "none":
            return None
        key = (outer, viewport, *(item for item in declared.items() if item[0] != "transform"))
        if key not in self.styles:
            self.styles[key] = outer.under(declared, viewport)
        return self.styles[key]

    def add_styled(
        self, block: Block, element: Any, kind: str, attributes: Attributes, outer: _Scope
    ) -> None:
        """Under the element's own style, transform, clip and mask."""
        declared = self.cascade.of(element, attributes)
        style = self.style_of(declared, outer.style, outer.viewport)
        if style is None or not (style.opacity or outer.clipping):
            block.skipped["hidden"] += 1
            return
        scope = outer._replace(style=style)
        if "id" in attributes:
            self.handles.append(attributes["id"])
            scope = scope._replace(pen=Pen(scope.pen.layer, len(self.handles) - 1))
        links = (link_in(declared[name]) for name in ("clip-path", "mask") if name in declared)
        clips = [self.by_id[link] for link in links if link and link in self.by_id] if self.painted else []
        matrix = parse_transform(declared["transform"], scope.viewport) if "transform" in declared else None
        if not (clips or "transform-origin" in declared or "transform-box" in declared):
            with nullcontext() if matrix is None else block.transformed(matrix):
                self.add(block, element, kind, attributes, declared, scope)
            return
        group = Block(None)
        try:
            self.add(group, element, kind, attributes, declared, scope)
        finally:
            own_box = declared.get("transform-box") in ("fill-box", "stroke-box")
            x, y = transform_origin(
                declared.get("transform-origin", "0 0"),
                _box_of(group) if own_box else (0, 0, *scope.viewport),
            )
            matrix = affine() if matrix is None else affine(e=x, f=y) @ matrix @ affine(e=-x, f=-y)
            windows = [window for clip in clips if (window := self.window(clip, group, scope)) is not None]
            block.place(
                Placement(
                    group, matrix, scope.pen, clip=shapely.intersection_all(windows) if windows else None
                )
            )

    def window(self, clip: Any, group: Block, scope: _Scope) -> shapely.Geometry | None:
        """What a ``clipPath`` or a ``mask`` leaves visible of ``group``."""
        if (kind := etree.QName(clip).localname) not in _BOX_UNITS:
            return None
        attributes = dict(clip.items())
        declared = self.cascade.of(clip, attributes)
        if (key := (clip, scope.viewport)) not in self.covers:
            self.covers[key] = None  # for a clip that refers to itself
            style, shapes = Style().under(declared, scope.viewport), Block()
            self.add_all(
                shapes, clip, _Scope(scope.viewport, style, depth=scope.depth + 1, clipping=kind != "mask")
            )
            self.covers[key] = None if shapes.skipped["image"] else cover_of(explode(shapes), kind == "mask")
        if (window := self.covers[key]) is None:
            return None
        matrix = parse_transform(declared.get("transform", ""), scope.viewport)
        if attributes.get(_BOX_UNITS[kind]) == "objectBoundingBox":
            x, y, width, height = _box_of(group)
            matrix = matrix @ affine(width, 0, 0, height, x, y)
        window = mapped(np.array([window]), matrix[None, :2][..., [0, 1, 3]])[0]
        outer = self.by_id.get(link_in(declared.get("clip-path", "")) or "")
        if outer is not None and outer is not clip:
            check_nesting(scope.depth)
            around = self.window(outer, group, scope._replace(depth=scope.depth + 1))
            window = window if around is None else window.intersection(around)
        return window

    def add(
        self,
        block: Block,
        element: Any,
        kind: str,
        attributes: Attributes,
        declared: Mapping[str, str],
        scope: _Scope,
    ) -> None:
        if kind in SHAPES:
            self.draw(block, kind, attributes, declared, scope)
        elif kind == "use":
            self.place(block, attributes, scope)
        elif kind == "text" and self.painted:
            self.write(block, element, scope)
        elif kind not in _CONTAINERS:
            block.skipped[kind] += 1
        elif kind == "svg":
            group, (matrix, inner, clip) = Block(None), self.viewport_of(attributes, declared, scope)
            self.add_all(group, element, scope._replace(viewport=inner, depth=scope.depth + 1))
            block.place(Placement(group, matrix, scope.pen, clip=clip))
        else:
            layer = self.layer_of(attributes, top=scope.depth == self.top)
            children = element
            if kind == "switch":
                children = [c for c in element if KINDS.get(c.tag, "foreignObject") != "foreignObject"][:1]
            pen = scope.pen if layer is None else Pen(layer)
            self.add_all(block, children, scope._replace(pen=pen, depth=scope.depth + 1))

    def draw(
        self, block: Block, kind: str, attributes: Attributes, declared: Mapping[str, str], scope: _Scope
    ) -> None:
        style, fill = scope.style, None
        ink, stroke = None if kind == "line" else style.fill_paint(), style.stroke_paint()
        if style.visibility != "visible" or not (ink or stroke or scope.clipping or not self.painted):
            block.skipped["hidden"] += 1
            return
        if not self.painted:
            block.pen = self.marked(
                scope.pen, tuple(i for i in attributes.items() if i[0] in floorplancad.MARKS)
            )
            if floorplancad.ID in attributes:
                self.ids[len(block)] = attributes[floorplancad.ID]
        elif scope.clipping:
            fill = Fill(WHITE, even_odd="evenodd" in (attributes.get("clip-rule"), style.fill_rule))
        else:
            known = (
                stroke and style.stroke_width > _UNPAINTED.stroke_width and "vector-effect" not in declared
            )
            block.pen = scope.pen._replace(tag=len(block), width=style.stroke_width if known else 0.0)
            if ink:
                server = self.by_id.get(link_in(style.fill) or "") if "url(" in style.fill else None
                solid = server is None or etree.QName(server).localname != "pattern"
                opaque = ink.alpha == 1 and isinstance(ink.colour, tuple)
                fill = Fill(ink.colour, solid, opaque, bool(stroke), style.fill_rule == "evenodd")
        with block.filling(fill) if fill else nullcontext():
            SHAPES[kind](block, attributes, scope.viewport)

    def write(self, block: Block, text: Any, scope: _Scope) -> None:
        def style_of(span: Any, outer: Style) -> Style | None:
            return self.style_of(self.cascade.of(span, dict(span.items())), outer, scope.viewport)

        block.write(
            Note(*line, scope.pen.layer) for line in lines_of(text, scope.style, scope.viewport, style_of)
        )
        block.skipped["textPath"] += len(text.findall("{*}textPath"))

    def layer_of(self, attributes: Attributes, top: bool) -> int | None:
        """Inkscape and LibreCAD mark their layers. Otherwise they are the outermost groups but wrappers."""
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

    def viewport_of(
        self, attributes: Attributes, declared: Mapping[str, str], scope: _Scope
    ) -> tuple[np.ndarray, Viewport, shapely.Geometry | None]:
        """For a nested ``svg`` or a ``symbol``: the map out of it, its viewport, and what shows of it."""
        x, y = scope.viewport.lengths(attributes, "x", "y")
        size = scope.viewport.lengths(attributes, "width", "height", default="100%")
        fit, clip = fit_view_box(attributes, *size), None
        if self.painted and declared.get("overflow") not in ("visible", "auto"):
            corners = np.linalg.solve(fit, np.array([(0, 0, 0, 1), (*size, 0, 1)]).T)
            clip = shapely.box(*corners[:2].T.ravel().clip(-1e30, 1e30))
        return affine(e=x, f=y) @ fit, Viewport(*(view_box(attributes) or size)[-2:]), clip

    def place(self, block: Block, attributes: Attributes, scope: _Scope) -> None:
        link = attributes.get("href") or attributes.get("{http://www.w3.org/1999/xlink}href", "")
        target = self.by_id.get(link[1:]) if link.startswith("#") else None
        if target is None or _GLYPH.fullmatch(link):
            block.skipped["unresolved use" if target is None else "letter as a path"] += 1
            return
        x, y = scope.viewport.lengths(attributes, "x", "y")
        inside = _Scope(scope.viewport, scope.style, depth=scope.depth + 1, clipping=scope.clipping)
        matrix, clip, elements = affine(), None, [target]
        if etree.QName(target).localname in ("symbol", "svg"):
            own = dict(target.items()) | {k: v for k, v in attributes.items() if k in ("width", "height")}
            declared = self.cascade.of(target, own)
            matrix, viewport, clip = self.viewport_of(own, declared, scope)
            inside, elements = (
                inside._replace(viewport=viewport, style=scope.style.under(declared, viewport)),
                target,
            )
        if (key := (link, inside.style, inside.viewport, inside.clipping)) not in self.blocks:
            self.blocks[key] = Block(link[1:])
            # Each style that a target inherits makes it a block of its own.
            self.revisited += int(target.xpath("count(descendant-or-self::*)"))
            check_size(self.revisited, MAX_PRIMITIVES, "primitives")
            self.add_all(self.blocks[key], elements, inside)
        block.place(Placement(self.blocks[key], affine(e=x, f=y) @ matrix, scope.pen, clip=clip))


def _wrappers(element: Any) -> int:
    """How many groups merely wrap the whole drawing, as for a page's transform or clip."""
    depth = 0
    while len(drawn := list(islice(element.iterchildren(*KINDS), 2))) == 1 and KINDS[drawn[0].tag] == "g":
        element = drawn[0]
        if {KINDS[child.tag] for child in element.iterchildren(*KINDS)} != {"g"}:
            break
        depth += 1
    return depth


def _box_of(group: Block) -> tuple[float, float, float, float]:
    """x, y, width and height."""
    x0, y0, x1, y1 = explode(group).drawing.bounds.tolist()
    return x0, y0, x1 - x0, y1 - y0
