import pytest
from hypothesis import given
from hypothesis import strategies as st

from cadvision.analysis.notation import noted_ratio, printed_length
from cadvision.analysis.views.titles import title_says
from cadvision.datasets.sheets.lettering import TITLES
from cadvision.errors import CadvisionError
from cadvision.structures.units import METRES, metres_per, scale_name

INCH = METRES["in"]


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("2600", 2600, None),
        ("2 600", 2600, None),
        ("12,500", 12500, None),
        ("2,60", 2.6, None),
        (".90", 0.9, None),
        ("2.60⁵", 2.6, None),
        ("3.45 m", 3.45, 1.0),
        ("８５ｃｍ", 85, 0.01),
        ("8'-6\"", 102, INCH),
        ("8’ 6½”", 102.5, INCH),
        ("8'4'", 100, INCH),
        ("12'", 144, INCH),
        ('3/4"', 0.75, INCH),
    ],
)
def test_lengths_as_they_are_printed(text, value, unit):
    assert printed_length(text)[:2] == (pytest.approx(value), unit)


@pytest.mark.parametrize("text", ["", "0", "'", "D2", "1:100", "80x210", "+2.80", "H=2500", "1.2.3"])
def test_other_figures_are_no_lengths(text):
    assert printed_length(text) is None


@pytest.mark.parametrize(
    ("text", "ratio"),
    [
        ('SCALE: 1/4" = 1\'-0"', 48),
        ("1 1/2\"=1'", 8),
        ("1\" = 20'", 240),
        ("比例 1：200", 200),
        ("11:50", None),
    ],
)
def test_scale_notes(text, ratio):
    assert noted_ratio(text) == ratio


@given(st.sampled_from([1, 24, 48, 70.4, 96, 100, 1250]), st.sampled_from([None, 0.001, INCH / 72]))
def test_a_scales_name_can_be_given_as_units(ratio, paper):
    metres = ratio * (paper or 0.001)
    assert metres_per(scale_name(metres, paper), paper) == pytest.approx(metres)


def test_a_ratio_needs_paper():
    with pytest.raises(CadvisionError, match="how large its paper is"):
        metres_per("1:100")


def test_titles_in_six_languages():
    for what, titles in TITLES.items():
        assert [title for title in titles if title_says(title) != (1 if what == "plan" else -1)] == []
