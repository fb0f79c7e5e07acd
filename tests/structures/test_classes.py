import pytest

from cadvision.structures.classes import FLOORPLANCAD, ClassTable


def test_labels_are_the_first_releases_ids():
    assert [FLOORPLANCAD.names[label] for label in (0, 1, 27, 33)] == [
        "background",
        "single door",
        "toilet",
        "wall",
    ]
    assert FLOORPLANCAD.is_thing.nonzero()[0].tolist() == list(range(1, 31))
    assert ClassTable.from_plain(FLOORPLANCAD.to_plain()) == FLOORPLANCAD


@pytest.mark.parametrize(("key", "value"), [("name", ""), ("colour", '"><script>'), ("radius", 0)])
def test_a_bad_class_is_refused(key, value):
    with pytest.raises(ValueError, match=key):
        ClassTable.from_plain([FLOORPLANCAD.to_plain()[0] | {key: value}])
