from datetime import timedelta

import pytest

CODE = """
spots = [{"latitude": 47.43, "longitude": -121.41}]
rows = await add_distance(await add_trail_mile(spots), "Alder Fire")
await sql("SELECT round(mile) AS mile, distanceMiles > 1 AS apart FROM t", t=rows)
"""


@pytest.mark.parametrize("age", [None, timedelta(days=30)], ids=["missing", "old"])
def test_code_finds_trails_and_fires_without_writing_a_feed_or_its_lease(demo, age):
    if age:
        demo.router.invoke("refresh_feeds", {})
        demo.set_now(demo.scene.now + age)
    writes = []

    def watch(call, proceed):
        request = call.request
        if request.method == "PUT" or b'"Item"' in request.body:
            writes.append(request.path + request.body[:200].decode(errors="replace"))
        return proceed()

    demo.aws.intercept = watch
    (step,) = demo.call(("run_code", {"code": CODE}))
    assert step.outcome.result["value"] == [{"mile": 2397, "apart": 1}]
    assert writes
    assert not [one for one in writes if "/feeds/" in one or "feed#" in one]
