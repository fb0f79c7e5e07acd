"""A small spotted sheet with mistakes in it, for the tests of the viewer and of its edits."""

import numpy as np
from drawings import room

from cadvision.analysis.edits import EditLabels, EditRooms, EditSurvey
from cadvision.analysis.request import Request
from cadvision.geometry.symbols import with_symbols
from cadvision.io.readers.dxf.reader import sheet_of
from cadvision.structures.building import Opening, Room, Wall
from cadvision.structures.classes import FLOORPLANCAD
from cadvision.structures.plan import Plan
from cadvision.structures.scale import Scale
from cadvision.structures.sheet import Text
from cadvision.structures.view import OTHER, PLAN, View

SOCKETS = [(1000, 3400, 0, 1), (2000, 3400, 90, 1), (3000, 3300, 37, -1), (4000, 3300, 200, -1)]
"""x, y, degrees and hand of each."""
LEGEND_SOCKET = (6500, 3400, 0, 1)
_TRUTH = {"WALL": "wall", "DOORS": "single door", "SEATS": "sofa"}


def add_socket(model, x, y, degrees, hand, whole=True):
    """Loose lines that no turn or mirror maps onto themselves."""

    def at(u, v):
        point = complex(x, y) + complex(u, hand * v) * np.exp(1j * np.radians(degrees))
        return point.real, point.imag

    model.add_circle(at(0, 0), 100, {"layer": "POWER"})
    model.add_line(at(100, 0), at(300, 0), {"layer": "POWER"})
    if whole:
        model.add_line(at(300, 0), at(300, 120), {"layer": "POWER"})


def kitchen():
    """``room`` with two square seats, four sockets and most of a fifth, and a legend to its right."""
    document = room()
    model = document.modelspace()
    for x in (2000, 2600):
        corners = [(x, 1800), (x + 500, 1800), (x + 500, 2300), (x, 2300)]
        model.add_lwpolyline(corners, close=True, dxfattribs={"layer": "SEATS"})
    for socket in (*SOCKETS, LEGEND_SOCKET):
        add_socket(model, *socket)
    add_socket(model, 1000, 2400, 0, 1, whole=False)
    model.add_lwpolyline([(6000, 3000), (7500, 3000), (7500, 4000), (6000, 4000)], close=True)
    return document


def surveyed_kitchen():
    sheet = sheet_of(kitchen(), []).replace(texts=[Text("Tiled floor", (2500, 1300), 200)])
    views = [
        View(0, PLAN, (0, 0, 5000, 4000), "Ground floor"),
        View(1, OTHER, (6000, 3000, 7500, 4000), "Legend"),
    ]
    scale = Scale(0.001, "mm", "from 2 door swings", False, ["cm"])
    view_of = (sheet.drawing.boxes[:, 0] > 5500).astype(int)
    return Plan.of(sheet, "kitchen.dxf").replace(views=views, view_of=view_of, scale=scale)


def labelled(plan):
    """Doors 0 and 1, and the two seats taken for sofa 2. The sockets are missed."""
    drawing = plan.drawing
    layers = np.array(drawing.layer_names)[drawing.layer]
    label = np.array([FLOORPLANCAD.names.index(_TRUTH.get(layer, "background")) for layer in layers])
    symbol = np.where(layers == "SEATS", 2, drawing.insert)
    score = np.array([0.897, 0.4, 0.6, 1.0])[symbol]
    return plan.replace(drawing=drawing.replace(label=label, symbol=symbol, score=score))


def measured(plan):
    doors = np.unique(plan.drawing.symbol[(plan.drawing.insert >= 0) & (plan.drawing.symbol >= 0)]).tolist()
    inner = np.array([[200, 200], [4800, 200], [4800, 3800], [200, 3800]], float)
    ring = np.array([[100, 100], [4900, 100], [4900, 3900], [100, 3900], [100, 100]], float)
    return with_symbols(
        plan.replace(
            rooms=[Room(0, 0, inner, 16.56, 16.4, name="Kitchen", printed_area_m2=20.0, symbols=[2])],
            walls=[Wall(0, ring, 0.2, 17.2, outer=True, openings_m=1.72)],
            openings=[
                Opening(symbol, np.array([[x, 100.0], [x + 860, 100]]), 0.86, f"D{symbol + 1}", 0, [0])
                for symbol, x in zip(doors, (520, 3620))
            ],
        )
    )


def spotted_kitchen(edits=None, spotter=labelled):
    """The phases with the stages that apply edits, and with fixed answers in place of the others."""
    request = Request(None, edits=edits)
    plan = EditSurvey()(surveyed_kitchen(), request)
    return EditRooms()(measured(EditLabels()(spotter(plan), request)), request)
