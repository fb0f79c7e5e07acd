"""A DXF file as the ``Sheet`` that a CAD program would show."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from ezdxf.document import Drawing as Document
from ezdxf.entities import DXFTagStorage
from ezdxf.xclip import XClip

from cadvision.io.readers.blocks import INHERITED_LAYER, Block, Pen, Placement
from cadvision.io.readers.dxf.areas import AREAS
from cadvision.io.readers.dxf.dimensions import linear_dimension
from cadvision.io.readers.dxf.document import any_names, is_damage, open_document, plain_name
from cadvision.io.readers.dxf.shapes import SHAPES
from cadvision.io.readers.dxf.text import TEXTS
from cadvision.io.readers.explode import explode, measure
from cadvision.io.readers.lettering import Note
from cadvision.io.readers.limits import UnreadableError
from cadvision.io.readers.painting import paint
from cadvision.io.readers.reading import reading, refuse_if_all_skipped
from cadvision.structures.sheet import Sheet

METRES_BY_INSUNITS = {
    **{4: 0.001, 5: 0.01, 6: 1.0, 7: 1000.0, 13: 1e-6, 14: 0.1, 15: 10.0, 16: 100.0},
    **{1: 0.0254, 2: 0.3048, 3: 1609.344, 9: 2.54e-5, 10: 0.9144, 21: 1200 / 3937, 22: 100 / 3937},
}
_NOT_PROXIES = {"ACAD_TABLE", "OLEFRAME", "OLE2FRAME", "RTEXT", "ARCALIGNEDTEXT", "GEOPOSITIONMARKER"}
"""Annotation that ezdxf keeps as raw tags, as it does the objects of add-on programs."""
_BLANK_PROXY = "proxy without graphics"
_TOO_FEW_FOR_A_PLAN = 10
_DRAWN = SHAPES | AREAS


def read_dxf(path: str | Path) -> Sheet:
    """Read the model space in world coordinates or, if that is empty, the fullest paper space."""
    with reading(Path(path)), any_names():
        return sheet_of(*open_document(Path(path)))


def sheet_of(document: Document, warnings: list[str], lost: Mapping[str, int] | None = None) -> Sheet:
    """What the document shows. ``lost`` counts the add-ons' objects that converting it has dropped."""
    reader = _Reader(document)
    reader.proxies.update(lost)
    root = reader.read(document.blocks.get("*Model_Space"))
    if not (_primitives(root) or reader.missing()):
        if _primitives(layout := reader.fullest_sheet()):
            root = layout
            warnings = [*warnings, "The model space shows no lines, so the fullest paper space was read."]
    elif _primitives(root) < _TOO_FEW_FOR_A_PLAN:
        warnings = [*warnings, *_plan_on_paper(document)]
    sheet = paint(explode(root, reader.hidden))
    if reader.missing() and not len(sheet.drawing):
        raise UnreadableError("shows nothing that can be read. " + " ".join(reader.missing()))
    refuse_if_all_skipped(sheet)
    return sheet.replace(
        drawing=sheet.drawing.replace(layer_names=reader.layer_names, handles=reader.handles),
        header_unit=METRES_BY_INSUNITS.get(document.header.get("$INSUNITS")),
        warnings=[*warnings, *sheet.warnings, *reader.missing()],
    )


def _plan_on_paper(document: Document) -> list[str]:
    """A stray line in the model space must not hide a plan in paper space without a word."""
    count = _primitives(_Reader(document).fullest_sheet())
    note = (
        f"The model space is nearly empty, and {count:,} primitives in paper space were not read. "
        "If they are the plan, erase the model space."
    )
    return [note] if count >= _TOO_FEW_FOR_A_PLAN else []


def _primitives(root: Block) -> int:
    return measure(root)[root].primitives


class _Reader:
    """Turns each block that is in use into a ``Block``, once."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.handles: list[str] = []
        self.layer_names: list[str] = []
        self.layers: dict[str, int] = {}
        self.blocks: dict[str, Block] = {}
        self.waiting: list[tuple[Block, Any]] = []
        self.absent: dict[str, str] = {}
        self.proxies: Counter[str] = Counter()
        self.layer("0")
        table = {self.layer(layer.dxf.get("name", "0")): layer for layer in document.layers}
        self.frozen = {index for index, layer in table.items() if layer.is_frozen()}
        self.hidden = {index for index, layer in table.items() if layer.is_off()} | self.frozen

    def layer(self, name: str) -> int:
        """Layer names ignore case, and one name can be spelt with or without escapes."""
        if name not in self.layers:
            plain = plain_name(name)
            self.layers[name] = self.layers.setdefault(plain.lower(), len(self.layer_names))
            if self.layers[name] == len(self.layer_names):
                self.layer_names.append(plain)
        return self.layers[name]

    def missing(self) -> list[str]:
        """What the CAD program would show and this file does not hold."""
        notes = list(self.absent.values())
        if self.proxies:
            kinds = ", ".join(list(self.proxies)[:5])
            notes.append(
                f"{self.proxies.total():,} proxy objects ({kinds}) have no graphics."
                " Export as plain entities (in TArch, as T3), or save with PROXYGRAPHICS set to 1."
            )
        return notes

    def read(self, layout: Any) -> Block:
        root = Block()
        for entity in _in_drawing_order(layout):
            if entity.dxftype() != "VIEWPORT":
                self.handles.append(plain_name(entity.dxf.handle or ""))
                self.add(root, entity, len(self.handles) - 1)
        while self.waiting:
            block, entities = self.waiting.pop()
            for entity in _in_drawing_order(entities):
                self.add(block, entity)
        return root

    def fullest_sheet(self) -> Block:
        sheets = [self.read(layout) for layout in self.document.blocks if layout.is_any_paperspace]
        return max(sheets, key=_primitives, default=Block())

    def add(self, block: Block, entity: Any, source: int = -1) -> None:
        kind = entity.dxftype()
        raw = isinstance(entity, DXFTagStorage)
        properties = entity.graphic_properties() if raw else vars(entity.dxf)
        layer = self.layer(properties.get("layer", "0"))
        # Freezing an INSERT's layer hides the whole block. Turning it off hides only what inherits it.
        unseen = self.frozen if kind == "INSERT" else self.hidden
        inherits = layer == INHERITED_LAYER and source < 0
        if properties.get("invisible") or (layer in unseen and not inherits):
            block.skipped["hidden"] += 1
            return
        block.pen = Pen(layer, source, tag=len(block))
        try:
            if kind in _DRAWN:
                _DRAWN[kind](block, entity)
            elif kind == "INSERT":
                self.place(block, entity)
            elif kind == "ATTDEF" and source < 0 and not entity.is_const:
                pass  # A template: each INSERT has an ATTRIB in its place.
            elif kind in TEXTS:
                block.write(_notes(entity, layer))
            elif kind == "DIMENSION" and (line := linear_dimension(entity)):
                block.write([Note(*line, layer, is_dimension=True)])
            elif kind == "MLINE":
                self.add_parts(block, entity)
            elif kind == "ACAD_PROXY_ENTITY" or (raw and kind not in _NOT_PROXIES):
                if not self.add_parts(block, entity):
                    block.skipped[_BLANK_PROXY] += 1
                    self.proxies[plain_name(kind)] += 1
            else:
                block.skipped[kind] += 1
        except Exception as error:
            _count_damage(block, kind, error)

    def add_parts(self, block: Block, entity: Any) -> int:
        """Draw what ezdxf resolves an entity into, and return the number of parts."""
        parts = list(entity.virtual_entities())
        for part in parts:
            if part.dxftype() in _DRAWN:
                _DRAWN[part.dxftype()](block, part)
            elif part.dxftype() in TEXTS:
                block.write(_notes(part, block.pen.layer))
            else:
                block.skipped[part.dxftype()] += 1
        return len(parts)

    def place(self, block: Block, insert: Any) -> None:
        dxf, layout = insert.dxf, insert.block()
        if layout is None or (layout.block.is_xref and not len(layout)):
            self.note_absent(block, dxf.name, layout)
            return
        if layout.name not in self.blocks:
            self.blocks[layout.name] = Block(self.block_name(layout))
            self.waiting.append((self.blocks[layout.name], layout))
        matrix = np.reshape(list(insert.matrix44()), (4, 4)).T
        if not np.isfinite(matrix).all():
            block.skipped["degenerate"] += 1
            return
        placement = Placement(self.blocks[layout.name], matrix, block.pen, clip=_clip_of(insert))
        if insert.attribs:
            placement = placement._replace(attributes=self.attributes(block, insert, matrix))
        if insert.mcount > 1:
            cos, sin = math.cos(math.radians(dxf.rotation)), math.sin(math.radians(dxf.rotation))
            spacing, plane = np.array([[dxf.column_spacing], [dxf.row_spacing]]), insert.ocs()
            steps = spacing * np.array([[cos, sin], [-sin, cos]]) @ np.array([plane.ux.xyz, plane.uy.xyz])
            columns = max(1, dxf.column_count) if dxf.column_spacing else 1
            rows = max(1, dxf.row_count) if dxf.row_spacing else 1
            placement = placement._replace(grid=(columns, rows), steps=steps)
        block.place(placement)

    def attributes(self, block: Block, insert: Any, matrix: np.ndarray) -> list[Note]:
        """In the coordinates of the block that ``matrix`` places. A damaged one does not cost that block."""
        inverse, notes = np.eye(4), []
        inverse[:3, :3] = np.linalg.pinv(matrix[:3, :3])
        inverse[:3, 3] = -inverse[:3, :3] @ matrix[:3, 3]
        for attribute in insert.attribs:
            try:
                if attribute.is_alive and not attribute.dxf.invisible:
                    notes += _notes(attribute, self.layer(attribute.dxf.layer))
            except Exception as error:
                _count_damage(block, "ATTRIB", error)
        return [note.transform(inverse) for note in notes]

    def note_absent(self, block: Block, name: str, layout: Any) -> None:
        if layout is None:
            block.skipped["undefined block"] += 1
            note = f"The block '{name}' is used but not defined. Run AUDIT in the CAD program."
        else:
            block.skipped["XREF"] += 1
            target = layout.block.dxf.get("xref_path") or name
            note = f"The XREF '{target}' is not in this file. Bind it (XREF, Bind) and save again."
        self.absent[name] = plain_name(note)

    def block_name(self, layout: Any) -> str:
        """A state of a dynamic block is called ``*U12``, and points to the block that has the real name."""
        record = layout.block_record
        if record.has_xdata("AcDbBlockRepBTag"):
            handle = record.get_xdata("AcDbBlockRepBTag").get_first_value(1005, "")
            named = self.document.entitydb.get(handle)
            if named is not None and named.dxftype() == "BLOCK_RECORD":
                record = named
        return plain_name(record.dxf.name)


def _count_damage(block: Block, kind: str, error: Exception) -> None:
    if not is_damage(error):
        raise error
    block.skipped[f"damaged {plain_name(kind)}"] += 1


def _in_drawing_order(layout: Any) -> Iterable[Any]:
    """A table may change the file's order. That matters only to what a WIPEOUT hides."""
    return layout.entities_in_redraw_order() if dict(layout.get_redraw_order()) else layout


def _notes(entity: Any, layer: int) -> list[Note]:
    is_attribute = entity.dxftype() in ("ATTRIB", "ATTDEF")
    if is_attribute and entity.is_invisible:
        return []
    tag = plain_name(entity.dxf.get("tag", "")) if is_attribute else ""
    return [Note(*line, layer, tag) for line in TEXTS[entity.dxftype()](entity)]


def _clip_of(insert: Any) -> Any:
    """The part of the block that XCLIP leaves visible, or None for all of it."""
    if not insert.has_extension_dict or not (clip := XClip(insert)).is_clipping_enabled:
        return None
    path = clip.get_block_clipping_path()
    outline = np.array([(point.x, point.y) for point in path.vertices])
    if not np.isfinite(outline).all():
        return None
    if path.is_inverted_clip:
        outer, hole = path.outer_bounds(), [(point.x, point.y) for point in path.inner_polygon()]
        window = shapely.box(*outer.extmin, *outer.extmax)
        return window.difference(shapely.make_valid(shapely.Polygon(hole)))
    return shapely.Polygon(outline)
