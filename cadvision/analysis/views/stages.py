"""The stages that cut a sheet into views and say what each is."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
from scipy.spatial import cKDTree
from scipy.special import expit, logit

from cadvision.analysis.familiarity import familiarity
from cadvision.analysis.request import Request
from cadvision.analysis.views.bodies import Body, bodies_in
from cadvision.analysis.views.maps import CELL_METRES, kind_maps
from cadvision.analysis.views.titles import title_says, titles_of
from cadvision.geometry.groups import dense_ids
from cadvision.geometry.landmarks import swings
from cadvision.ops.glimpses import Ink, figures_of
from cadvision.registry import STAGES
from cadvision.structures.crop import Crop
from cadvision.structures.drawing import Drawing
from cadvision.structures.plan import Plan
from cadvision.structures.ragged import groups
from cadvision.structures.view import OTHER, PLAN, View

_REACH_METRES, _REACH_SHARE = 8.0, 0.3
"""How far from its body a view's axes, steps and garden lie: at least this, or this share of its size."""
_FEWEST_PRIMITIVES = 12
_SWING_METRES = (0.55, 1.3)
_TITLE_EVIDENCE = 3.0
_DOUBTFUL = (0.02, 0.9)
_USUAL_FAMILIARITY, _FAMILIARITY_EVIDENCE = 0.28, 4.0
"""The spotter knows more than this share of most plans, and less of most other views."""
_LEAST_BELIEF = 0.4
"""Under a half, because to lose a plan is worse than to count a section."""
_LEAST_LONE_BELIEF = 0.08
"""A sheet that is given to us is likely to hold a plan, so its best view needs less to be taken for one."""


@STAGES.register_module()
class FindViews:
    """Reads ``scale``; writes ``views`` and ``view_of``. A sheet in which nothing stands out is one plan."""

    def __call__(self, plan: Plan, request: Request) -> Plan:
        if not len(plan.drawing):
            return plan.replace(views=[])
        if request.all_views or isinstance(plan.drawing, Crop):
            return plan
        up = np.diag([1, -1 if plan.drawing.y_down else 1])
        drawing = plan.drawing.in_metres().transform(up).replace(y_down=False)
        hinges, radii = swings(drawing)
        hinges = hinges[(radii > _SWING_METRES[0]) & (radii < _SWING_METRES[1])]
        maps = kind_maps(request.surveyor, Ink.of(drawing))
        bodies = [body for kinds in maps for body in bodies_in(kinds, hinges)]
        bodies = _substantial(drawing, bodies)
        if not bodies:
            return plan
        bodies = _in_reading_order(bodies)
        view_of = _with_their_figures(drawing, *_nearest_body(drawing, bodies))
        rows = {view_of[own[0]]: own for own in groups(view_of)}
        views: list[View] = []
        renumbered = np.full(len(bodies) + 1, -1)
        for index in sorted(set(rows) - {-1}):
            own, body = drawing.take(rows[index]), bodies[index]
            corners = np.sort(_box(body, own) @ up / plan.metres_per_unit, axis=0)
            renumbered[index] = len(views)
            views.append(
                View(len(views), OTHER, tuple(corners.ravel().tolist()), belief=_belief(body, own, request))
            )
        return plan.replace(views=_judged(views), view_of=renumbered[view_of])


def _in_reading_order(bodies: Sequence[Body]) -> list[Body]:
    row = max(np.ptp(body.cells[:, 1]) for body in bodies) + 1
    top = max(body.cells[:, 1].max() for body in bodies)
    return sorted(bodies, key=lambda body: ((top - body.cells[:, 1].mean()) // row, body.cells[:, 0].mean()))


def _nearest_body(drawing: Drawing, bodies: Sequence[Body]) -> tuple[np.ndarray, np.ndarray]:
    """For each primitive, with whether it lies on that body. -1 for what is far from all, and for frames."""
    owner = np.repeat(np.arange(len(bodies)), [len(body.cells) for body in bodies])
    distance, cell = cKDTree(np.vstack([body.cells for body in bodies])).query(drawing.midpoints)
    size = np.array([np.ptp(body.cells, axis=0).max() for body in bodies])[owner[cell]]
    reach, on_it = np.maximum(_REACH_METRES, _REACH_SHARE * size), distance < CELL_METRES
    frame = ~on_it & (drawing.lengths > size + 2 * reach)
    return np.where((distance > reach) | frame, -1, owner[cell]), on_it


def _substantial(drawing: Drawing, bodies: list[Body]) -> list[Body]:
    """Without those that are only a few lines, such as the corner of a frame or the ends of axes."""
    if not bodies:
        return []
    nearest, on_it = _nearest_body(drawing, bodies)
    return list(compress(bodies, np.bincount(nearest[on_it], minlength=len(bodies)) >= _FEWEST_PRIMITIVES))


def _with_their_figures(drawing: Drawing, view_of: np.ndarray, on_body: np.ndarray) -> np.ndarray:
    """Between the bodies, strokes that are joined end to end go where most of their length lies."""
    figure = figures_of(drawing)
    pair = dense_ids(figure * (view_of.max() + 2) + view_of + 1)
    length = np.bincount(pair, drawing.lengths)[pair]
    leader = np.zeros(figure.max() + 1, np.int64)
    order = np.argsort(length, kind="stable")
    leader[figure[order]] = view_of[order]  # The last value for a figure stays.
    return np.where(on_body | (leader[figure] < 0), view_of, leader[figure])


def _box(body: Body, drawing: Drawing) -> np.ndarray:
    """2×2 corners around the body, and no further out than its strokes."""
    around = np.array([body.cells.min(0) - 2 * CELL_METRES, body.cells.max(0) + 2 * CELL_METRES])
    return around.clip(*drawing.bounds.reshape(2, 2))


def _belief(body: Body, drawing: Drawing, request: Request) -> float:
    """In doubt the spotter is asked too, if it is one that knows buildings."""
    if not (_DOUBTFUL[0] < body.belief < _DOUBTFUL[1] and "wall" in request.model.classes.names):
        return body.belief
    evidence = _FAMILIARITY_EVIDENCE * (familiarity(request.model, drawing) / _USUAL_FAMILIARITY - 1)
    return float(expit(logit(body.belief) + np.clip(evidence, -_TITLE_EVIDENCE, _TITLE_EVIDENCE)))


def _judged(views: Sequence[View]) -> list[View]:
    best = max((view.belief for view in views), default=0.0)
    least = min(_LEAST_BELIEF, max(best, _LEAST_LONE_BELIEF))
    return [replace(view, kind=PLAN if view.belief >= least else OTHER) for view in views]


@STAGES.register_module()
class ReadLettering:
    """Adds to the sheet's ``texts`` what is only strokes or pixels. Being slow, it waits for a plan."""

    def __call__(self, plan: Plan, request: Request) -> Plan:
        sheet = plan.sheet
        if not (plan.plans and sheet.paper and sheet.paper.lettering):
            return plan
        return plan.replace(sheet=sheet.replace(texts=[*sheet.texts, *sheet.paper.lettering()]))


@STAGES.register_module()
class NameViews:
    """Gives the views their titles. A title that names a kind of drawing settles a doubtful view's kind."""

    def __call__(self, plan: Plan, request: Request) -> Plan:
        titles = titles_of(plan.views, plan.sheet.texts, plan.drawing.y_down)
        views = [
            replace(
                view,
                title=title,
                belief=float(expit(logit(view.belief) + _TITLE_EVIDENCE * title_says(title))),
            )
            for view, title in zip(plan.views, titles)
        ]
        return plan.replace(views=_judged(views))
