"""Run by test_catalogue.py, on a copy of the library whose catalogue has more entries."""

import json
import sys
from datetime import timedelta

from infra.aws.doctor.upstreams import check_upstreams
from infra.local.scenes.scene import load_scene
from infra.local.stack import LocalStack

scene, texts = load_scene(sys.argv[1]), sys.argv[2:]
with LocalStack(scene) as stack:
    seen = {"doctor": {one.subject: one.detail for one in check_upstreams(in_scene=True)}}
    for number, text in enumerate(texts):
        exchange = stack.text(text, sender=f"+1206555010{number % 10}")
        drawn = [one for one in exchange.steps if one.name == "retrieve_trail_layer"]
        seen[text] = {
            "reply": " ".join(exchange.replies),
            "drawn": [one.outcome.place.name for one in drawn if exchange.jpeg],
        }
    stack.set_now(scene.now + timedelta(hours=3))
    seen["alerts"] = [one.text for one in stack.run_schedules() if one.text]
    assert not stack.router.crashes
print(json.dumps(seen))
