"""A fire's new ground is drawn, and is no feature of its layer."""

from datetime import timedelta
from io import BytesIO

import numpy as np
from PIL import Image

from tests.hazards.made import NOW

FIRES = ("retrieve_wildfire_layer", {"location": "PCT mile 2406", "radiusMiles": 5})
ROWS = ("run_code", {"code": "await sql('SELECT * FROM t', t='wildfires-0')"})


def dark_red_share(stack, drawn):
    pixels = np.asarray(Image.open(BytesIO(stack.picture(drawn))), int)[100:1000]
    return (np.abs(pixels - (183, 40, 46)).max(2) < 12).mean()


def test_growth_is_drawn_while_it_is_news_and_code_sees_only_the_fire(demo):
    draw = ("generate_map", {"style": "plain"})
    queued, drawn, ran = demo.call(FIRES, draw, ROWS)
    assert queued.outcome.result["featureCount"] == 1
    (row,) = ran.outcome.result["value"]
    assert (row["name"], "growth" in row) == ("Alder", False)
    share = dark_red_share(demo, drawn)
    assert share > 0.005

    demo.set_now(NOW + timedelta(hours=29))
    assert dark_red_share(demo, demo.call(FIRES, draw)[1]) < share / 10
