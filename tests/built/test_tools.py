import json

from infra.aws.template import functions
from infra.local.scripted_claude import reply, say, use
from tests.infra.local.examples import MILE, event, wrong_answers
from trailtext.sources.snapshots import FOLDER

CODE = """
layer = await retrieve_wildfire_layer(location="PCT Washington Section J")
near = await keep_within(layer["layerId"], 30, "Alder Fire")
await add_distance(await add_trail_mile(near), "Stevens Pass")
await add_distance(near, "Snow Lake Trail")
await queue_layer(await buffer_shapes(near, 1))
await chart(["a", "b"], [1, 2], kind="bar")
rows = await sql("SELECT name FROM fires", fires=near)
issues = (await mcp_tracker_list_issues(state="open"))["issues"]
[len(rows) > 0, len(issues), await ask_model("Which mile?", {"type": "object"})]
"""


def test_every_function_answers_its_event_file_with_no_feed_stored(deployed):
    """So that each one takes the lease and fetches, as it must when the schedule has stopped."""
    stack = deployed.stack
    deployed.model.turns.extend([say("Hello."), say(MILE)])
    assert wrong_answers(stack, lambda: stack.bucket.delete_all(FOLDER)) == {}
    assert deployed.runtimes.cpu_s().keys() == functions().keys()
    assert deployed.did("hazards_near", "ssm:GetParameters")
    stack.aws.settle()  # the text that sms_inbound's event queued
    assert stack.carrier.sent[-1].image


def test_code_uses_every_helper_and_asks_for_no_secret(deployed, hiker):
    stack = deployed.stack
    deployed.model.turns.append(say(MILE))
    (ran,) = stack.call(("run_code", {"code": CODE}), sender=hiker)
    assert ran.outcome.result.get("value") == [True, 120, {"mile": 2402}], ran.outcome.result
    assert stack.picture(ran).startswith(b"\xff\xd8")
    assert deployed.did("mcp_client", "s3:PutObject")  # over a megabyte, so it went through S3

    stack.bucket.delete_all(FOLDER)
    deployed.runtimes.go_cold()
    again = 'await keep_within(near, 5, "Alder Fire")\nawait add_trail_mile(near)\nlen(issues)'
    (ran,) = stack.call(("run_code", {"code": again}), sender=hiker)
    assert ran.outcome.result.get("value") == 120, ran.outcome.result
    assert any(name == "run_code" and FOLDER in one.resource for name, one in deployed.audit.seen)
    assert not deployed.did("run_code", "ssm:GetParameters")


def test_code_that_fails_takes_its_layers_back(deployed, hiker):
    code = 'await retrieve_trail_layer(trailName="PCT Washington Section J")\n[][0]'
    (ran,) = deployed.stack.call(("run_code", {"code": code}), sender=hiker)
    assert "IndexError" in ran.outcome.result["message"]
    assert deployed.did("run_code", "dynamodb:BatchWriteItem")


def test_claude_runs_code_and_looks_at_a_map(deployed, hiker):
    deployed.model.turns.extend(
        [
            use(("run_code", event("run_code")["arguments"])),
            use(("retrieve_satellite_base", {}), ("generate_map", {"center": "Stevens Pass"})),
            use(("view_map", {"mapId": "last"})),
            reply(seen="The fire lies east of the trail."),
        ]
    )
    steps = deployed.stack.text("what is near the pass?", hiker).steps
    assert [step.outcome.status for step in steps[:4]] == ["ok", "queued", "ok", "ok"]


def test_an_mcp_host_draws_a_map(deployed):
    for name in ("retrieve_trail_layer", "run_code", "generate_map"):
        params = {"name": name, "arguments": event(name)["arguments"]}
        request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        reply = deployed.stack.router.invoke(
            "mcp_server", event("mcp_server") | {"body": json.dumps(request)}
        )
        result = json.loads(reply["body"])["result"]
        assert not result.get("isError"), result
    assert "image" in [block["type"] for block in result["content"]]
