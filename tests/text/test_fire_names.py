import pytest

from trailtext.text.names import bare_fire_name


@pytest.mark.parametrize(
    ("name", "bare"),
    [
        ("The Bolt Crk. Wildfire", "bolt creek"),
        ("Elk RX Fire", "elk"),
        ("Fire Creek Fire", "fire creek"),
        ("RX Elk", "elk"),
        ("Elk prescribed burn", "elk"),
        ("Campfire", "campfire"),
        ("the fire", ""),
    ],
)
def test_only_the_ends_of_a_name_are_stripped(name, bare):
    assert bare_fire_name(name) == bare
