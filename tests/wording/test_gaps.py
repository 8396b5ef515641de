from datetime import timedelta

import pytest

from tests.wording.results import NOW, VOICE, down
from trailtext.domain.gaps import FIRE_DATA, DataKind, Gap
from trailtext.wording.fact import Need
from trailtext.wording.gaps import gap_facts


def old(kind, hours):
    return Gap(provides=kind, state="stale", as_of=NOW - timedelta(hours=hours))


@pytest.mark.parametrize("feed", sorted(FIRE_DATA))
def test_an_old_copy_says_that_newer_fires_would_be_missing(feed):
    [fact] = gap_facts([old(feed, 3)], VOICE)
    assert fact.need is Need.REQUIRED
    assert fact.text == (
        f"Live {feed} unavailable: my copy is 3h old, so newer fires would be missing."
    )


def test_each_kind_of_gap_has_its_sentence_and_the_oldest_copy_gives_the_age():
    gaps = [old(DataKind.HOTSPOTS, 1), old(DataKind.CLOSURES, 9), old(DataKind.INCIDENTS, 3)]
    assert [fact.text for fact in gap_facts([*gaps, *down(DataKind.PERIMETERS)], VOICE)] == [
        "Fire perimeters unavailable.",
        "Live hotspots and fire incidents unavailable: my copy is 3h old, "
        "so newer fires would be missing.",
        "Live closures unavailable: my copy is 9h old, so changes would be missing.",
    ]
