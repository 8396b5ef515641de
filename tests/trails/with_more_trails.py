"""Run by test_catalogue.py, on a copy of the library whose catalogue has more entries."""

import gc
import json
import sys
from datetime import timedelta

from infra.aws.doctor.upstreams import check_upstreams
from infra.local.scenes.scene import load_scene
from infra.local.stack import LocalStack
from tests.locate.conftest import locator_for
from trailtext.domain.extent import Point

gc.set_threshold(50_000, 10, 50)  # as in conftest.py
scene, texts = load_scene(sys.argv[1]), sys.argv[2:]
with LocalStack(scene) as stack:
    seen = {"doctor": {one.subject: one.detail for one in check_upstreams(in_scene=True)}}
    for number, text in enumerate(texts):
        for one in text.split("|"):  # a conversation, of which the last reply is kept
            exchange = stack.text(one, sender=f"+1206555{1000 + number}")
        drawn = [one for one in exchange.steps if one.name == "retrieve_trail_layer"]
        seen[text] = {
            "reply": " ".join(exchange.replies),
            "drawn": [one.outcome.place.name for one in drawn if exchange.jpeg],
        }
    on_it = locator_for(Point(latitude=47.25, longitude=-118))
    seen["on the trail"] = [on_it.resolve(one).name for one in ("mile 12", "section B")]
    between = locator_for().resolve("47.25,-118.00 to 47.5,-118.00").stretch
    seen["between"] = [between.name, between.first_mile, between.last_mile]
    stack.set_now(scene.now + timedelta(hours=3))
    seen["alerts"] = [one.text for one in stack.run_schedules() if one.text]
    assert not stack.router.crashes
print(json.dumps(seen))
