"""An SVG file as a ``Sheet`` in the root's user units."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from lxml import etree

from cadvision.io.readers.blocks import INHERITED_LAYER
from cadvision.io.readers.explode import explode
from cadvision.io.readers.limits import UnreadableError, check_unparsed
from cadvision.io.readers.painting import paint
from cadvision.io.readers.reading import reading, refuse_if_all_skipped
from cadvision.io.readers.svg import floorplancad
from cadvision.io.readers.svg.coordinates import page_of, view_box
from cadvision.io.readers.svg.tree import KINDS, Tree
from cadvision.structures.crop import Crop
from cadvision.structures.drawing import Drawing
from cadvision.structures.sheet import Paper, Sheet

_TILE_PAINT = ("fill", "stroke", "stroke-width", "tag")
_MOST_GUESSED_LAYERS = 64
"""More outermost groups than this hold objects. Taken for layers, they would mislead the spotter."""


def read_svg(path: str | Path) -> Sheet:
    """Read what a browser shows, with FloorPlanCAD's labels and scale if the file is in its format."""
    with reading(Path(path)):
        root = _parse(Path(path))
        return _read_tile(root) if floorplancad.is_tile(root) else _read_page(root)


def _read_tile(root: Any) -> Sheet:
    """Every primitive counts as the file has it, whatever its paint and whatever lies on it."""
    attributes = dict(root.items())
    etree.strip_attributes(root, *_TILE_PAINT)  # Far cheaper than bringing them into Python.
    tree = Tree(root, painted=False)
    scene = explode(tree.read())
    drawing, ids = _named(scene.drawing, tree), scene.drawing.id
    drawing = floorplancad.with_ids(drawing, tree.ids, scene.row[ids])
    if box := view_box(attributes):
        drawing = Crop.of(drawing, (box[0], box[1], box[0] + box[2], box[1] + box[3]))
    drawing = floorplancad.with_labels(drawing, attributes, list(tree.marks), scene.tag[ids])
    return Sheet(drawing, skipped=dict((+scene.skipped).most_common()))


def _read_page(root: Any) -> Sheet:
    edges, metres_per_unit = page_of(dict(root.items()))
    tree = Tree(root, painted=True)
    sheet = paint(explode(tree.read(), window=edges and shapely.box(*edges)), tree.ground)
    drawing = _named(sheet.drawing, tree)
    if "image" in sheet.skipped and len(drawing) <= 4 * sheet.skipped["image"]:
        raise UnreadableError(
            "only wraps an image. Save the image by itself, or export the plan with real lines."
        )
    refuse_if_all_skipped(sheet)
    if len(tree.guessed_layers) > _MOST_GUESSED_LAYERS:
        guessed = np.isin(drawing.layer, list(tree.guessed_layers))
        drawing = drawing.replace(layer=np.where(guessed, INHERITED_LAYER, drawing.layer))
    warnings = list(sheet.warnings)
    if tree.cascade.links_out:
        warnings.append(
            "It links to a style sheet, which was not loaded. Embed the styles, or check the picture."
        )
    if None in tree.covers.values():
        warnings.append("A mask that is an image was not applied. Check the picture.")
    if (outside := sheet.skipped.get("clipped", 0)) > len(drawing):
        warnings.append(f"{outside:,} primitives lie off the page or outside a clip, and were left out.")
    paper = Paper(edges or tuple(drawing.bounds.tolist()), metres_per_unit)
    return sheet.replace(drawing=drawing, paper=paper, warnings=warnings)


def _named(drawing: Drawing, tree: Tree) -> Drawing:
    return drawing.replace(layer_names=list(tree.layers), handles=tree.handles, y_down=True)


class _NothingExternal(etree.Resolver):
    """Whatever a DOCTYPE refers to is empty, whichever options this build of libxml2 honours."""

    def resolve(self, url: str, public_id: str, context: Any) -> Any:
        return self.resolve_string("", context)


def _parse(path: Path) -> Any:
    parser = etree.XMLParser(
        resolve_entities="internal", no_network=True, huge_tree=True, remove_comments=True
    )
    parser.resolvers.add(_NothingExternal())
    content = path.read_bytes()
    check_unparsed(content, _primitive_counts)
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        raise UnreadableError(f"is truncated or not valid XML ({error.msg}). Export it again.") from error
    if KINDS.get(root.tag) != "svg":
        raise UnreadableError("is XML but not SVG. Export the plan as DXF or SVG.")
    return root


def _primitive_counts(content: bytes) -> Iterator[int]:
    yield from map(content.count, (b"<path", b"<line ", b"<circle", b"<rect", b"<poly", b"<use"))
    paths = re.findall(rb' d="([^"]{40,}+)"(?! %b)' % floorplancad.CHAIN.encode(), content)
    data = b"".join(paths)
    yield len(data) - len(data.translate(None, b"LHVCSQTAlhvcsqta")) - len(paths)
