"""The scale, on generated plans that the surveyor has not been trained on."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cadvision
from cadvision.analysis.scale import printed
from cadvision.analysis.scale.candidates import Candidate
from cadvision.analysis.scale.cue import Peak, clusters
from cadvision.analysis.scale.decision import Weighing
from cadvision.datasets.plans.pen import PI, Pen
from cadvision.datasets.plans.plan import generate_building
from cadvision.datasets.sheets.figure import drawing_of
from cadvision.geometry.lettered_spans import Lines
from cadvision.geometry.pose import rotation
from cadvision.io.readers import read_sheet
from cadvision.structures.drawing import Drawing
from cadvision.structures.sheet import Dimension, Paper, Sheet, Text, Viewport
from cadvision.structures.units import METRES

POINT = METRES["in"] / 72
SPANS = [2.4, 3.1, 1.25, 4.0, 0.9]


@pytest.fixture(scope="module")
def survey():
    return partial(cadvision.SpottingInferencer(), phases=["survey"])


@pytest.fixture(scope="module")
def floor():
    return generate_building(3, 0, surroundings=False).drawing


def saved(drawing, metres, **sheet):
    return Sheet(drawing.transform(np.eye(2) / metres).replace(metres_per_unit=None), **sheet)


def page(**paper):
    return Paper((0, 0, 2000, 2000), POINT, render=len, **paper)


def chain(metres, turn=0.0, write=lambda span: f"{1000 * span:.0f}"):
    """A chain of dimensions as one line with ticks, in metres, and its figures in a file's units."""
    stops = np.cumsum([0, *SPANS])
    pen = Pen().line(-0.2, -3, stops[-1] + 0.2, -3)
    for stop in stops:
        pen.line(stop, -3.2, stop, -2).line(stop - 0.1, -3.1, stop + 0.1, -2.9)
    texts = [
        Text(write(span), tuple(rotation(turn) @ (stop + span / 2, -2.8) / metres), 0.2 / metres, turn)
        for stop, span in zip(stops, SPANS)
    ]
    return drawing_of(pen).transform(rotation(turn)), texts


@given(st.lists(st.floats(-9, 9), min_size=1, max_size=30), st.floats(0.01, 2))
def test_the_first_cluster_is_the_largest(values, reach):
    values = np.array(values)
    most = max(((values - reach <= low) & (values + reach >= low)).sum() for low in values - reach)
    found = clusters(values, reach, 30)
    assert len(found[0]) == most and sorted(np.hstack(found)) == list(range(len(values)))


@given(st.floats(0, 2 * PI), st.floats(-8, 0))
def test_exploded_dimensions_give_the_exact_scale_at_any_angle(turn, log_metres):
    drawing, texts = chain(metres := np.exp(log_metres), turn)
    sheet = saved(drawing, metres, texts=texts)
    best = max(printed.dimensions(sheet, Lines(sheet.drawing)), key=lambda peak: peak.strength)
    assert (best.centre, best.words) == (pytest.approx(log_metres, abs=1e-6), "5 dimensions")


def test_a_figure_that_repeats_in_a_symbol_is_no_dimension():
    boxes = Pen()
    for x in range(40):
        boxes.rect(2 * x, 0, 2 * x + 1, 0.4)
    sheet = Sheet(drawing_of(boxes), texts=[Text("100", (2 * x + 0.5, 0.2), 0.15) for x in range(40)])
    assert printed.dimensions(sheet, Lines(sheet.drawing)) == []


def test_printed_areas_give_the_exact_scale():
    pen, texts, left = Pen(), [], 0.0
    for width in SPANS:
        pen.rect(left, 0, left + width, 4)
        texts.append(Text(f"{4 * width:.2f} m²", ((left + width / 2) / 0.02, 100), 10))
        left += width + 0.2
    sheet = saved(drawing_of(pen), 0.02, texts=texts)
    assert np.exp(printed.areas(sheet, Lines(sheet.drawing))[0].centre) == pytest.approx(0.02, rel=1e-3)


def test_no_cue_vetoes_and_one_alone_is_not_sure():
    def decide(*cues):
        return Weighing(units, 0.003, cues).scale(None)

    units = [Candidate(0.001, 0.5, exact=True), Candidate(1.0, 0.5, exact=True)]
    doors, look = [Peak(np.log(0.001), 0.13, 3, "doors")], [Peak(np.log(0.0011), 0.2, 8, "look")]
    wrong = [Peak(0.0, 0.2, 6, "arcs")]
    assert str(scale := decide(doors, look, wrong)) == "mm, from doors and look"
    assert decide(doors, look).sure and not scale.sure and not decide(look).sure
    torn = decide(doors, doors, [Peak(0.0, 0.2, 5, "arcs")])
    assert (torn.name, torn.sure, torn.rivals) == ("mm", False, ["m"])


@pytest.mark.parametrize("unit", METRES)
@pytest.mark.parametrize("doors", [True, False])
def test_any_unit_under_a_wrong_header(survey, floor, unit, doors):
    drawing = floor if doors else floor.take(~np.isin(floor.label, [1, 2]))
    scale = survey(saved(drawing, METRES[unit], header_unit=METRES["mm" if unit != "mm" else "in"])).scale
    assert scale.metres_per_unit == METRES[unit] and (scale.sure or not doors)
    assert "though the header says" in scale.reason


@pytest.mark.parametrize("size", [0.004, 0.03, 0.09])
def test_stipple_and_small_swings_carry_no_weight(survey, floor, size):
    spots, specks = np.random.default_rng(0).uniform(*floor.bounds.reshape(2, 2), (4000, 2)), Pen()
    for x, y in spots[:1000]:
        specks.arc(x, y, size, 0, PI / 2).line(x, y, x, y + size)
    buried = Drawing.concatenate([floor, drawing_of(specks.lines(np.hstack([spots, spots + size / 2])))])
    assert survey(saved(buried, 0.01)).scale.metres_per_unit == 0.01


def test_a_fitted_plot_follows_its_dimensions_and_not_its_note(survey, floor):
    ticks, figures = chain(metres := 70.4 * POINT, write=lambda span: f"{span:.2f}")
    texts = [*figures, Text("Scale 1:50", (0, 0), 9)]
    scale = survey(saved(Drawing.concatenate([floor, ticks]), metres, texts=texts, paper=page())).scale
    assert (scale.name, scale.sure) == ("1:70.4", True)


def test_a_note_alone_is_followed_but_doubted(survey, floor):
    result = survey(saved(floor, 75 * POINT, texts=[Text("1:75", (0, 0), 9)], paper=page()))
    assert (result.scale.name, result.scale.sure) == ("1:75", False)
    assert "--units" in result.warnings[0]


def test_the_plans_own_viewport_is_exact(survey, floor):
    ports = [Viewport((-9e3, -9e3, -8e3, -8e3), 25.0), Viewport((-999, -999, 9e3, 9e3), 27.3)]
    scale = survey(saved(floor, 0.0273, paper=page(viewports=ports))).scale
    assert (scale.metres_per_unit, scale.sure) == (pytest.approx(0.0273), True)


def test_a_picture_with_nothing_written_gets_an_estimate(survey, floor):
    scale = survey(saved(floor, 0.0137, paper=Paper((0, 0, 2000, 2000), render=len))).scale
    assert (scale.metres_per_unit, scale.sure) == (pytest.approx(0.0137, rel=0.15), False)


def test_an_enlarged_plan_has_its_own_scale(survey, floor):
    drawn = [floor.transform(np.eye(2) * grown, (x, 0)) for x, grown in ((0, 1), (80, 1), (160, 2))]
    spans = [
        Dimension(f"{1000 * span:.0f}", (1000 * x, 0), (1000 * (x + grown * span), 0))
        for x, grown in ((0, 1), (80, 1), (160, 2))
        for span in SPANS
    ]
    plan = survey(saved(Drawing.concatenate(drawn), 0.001, dimensions=spans)).plan
    assert sorted(plan.scale_of(view).metres_per_unit for view in plan.plans) == [0.0005, 0.001, 0.001]
    assert plan.metres_per_unit == 0.001


@pytest.mark.parametrize(
    ("name", "metres"),
    [
        ("plans/odd/metres-under-inch-header", 1),
        ("faults/plan-stipple-5k", 0.001),
        ("faults/dense-10k", 0.001),
        ("faults/km-header7", 1000),
    ],
)
def test_real_files_with_misleading_units(survey, external_data, name, metres):
    assert survey(external_data / f"{name}.dxf").scale.metres_per_unit == metres


def test_a_lone_wide_door_in_inches_is_not_a_narrow_one_in_centimetres(survey, external_data):
    room = read_sheet(external_data / "plans/one-room-gbk.dxf").drawing
    assert survey(saved(room, 25.4)).scale.name == "in"
