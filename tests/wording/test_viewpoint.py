from datetime import timedelta

import pytest

from tests.wording.results import NOW, POINT, VOICE, fire, hazards, hiker, told
from trailtext.tools.call import Hiker
from trailtext.wording.viewpoint import Viewpoint


@pytest.mark.parametrize(
    ("minutes", "of", "closing"),
    [
        (5, "you", "You: PCT mi 2396."),
        (40, "you", "You: PCT mi 2396, as of 40min ago."),
        (300, "PCT mi 2396", "Your position, PCT mi 2396, is 5h old. Send a new one."),
    ],
)
def test_an_old_position_gives_its_age_and_then_asks_for_a_new_one(minutes, of, closing):
    who = Hiker(position=POINT, positioned_at=NOW - timedelta(minutes=minutes))
    text = told(hazards(fire()), Viewpoint.of(hiker().place, who, VOICE))
    assert text.startswith(f"Alder Fire 6mi NE of {of} (")
    assert text.endswith(closing)
