import json
from dataclasses import replace
from itertools import count
from threading import Barrier, Event, Semaphore

from trailtext.clock import Deadline
from trailtext.domain.extent import Bounds
from trailtext.errors import Unavailable
from trailtext.tools.call import Call, Context, Outcome, ToolRequest
from trailtext.tools.registry import TOOLS
from trailtext.tools.toolbox import Toolbox

FIRES = Call(name="retrieve_wildfire_layer", arguments={"location": "Cascades"})
TRAIL = Call(name="retrieve_trail_layer", arguments={"trailName": "PCT Section J"})
MAP = Call(name="generate_map", arguments={})
AREA = Bounds(west=-122, south=47, east=-121, north=48)


def toolbox(answer, seconds=30):
    class Invoker:
        def invoke(self, function, payload):
            return answer(
                function, ToolRequest.model_validate_json(payload).context
            ).model_dump_json()

    numbers = count()
    context = Context(conversation_id="c", attempt_id="a", keep_for_s=60)
    take = lambda wanted: [next(numbers) for _ in range(wanted)]  # noqa: E731
    return Toolbox(TOOLS, Invoker(), take, context, Deadline.after(seconds))


def test_layers_are_numbered_in_call_order_whichever_finishes_first():
    trail_done, finished = Event(), []

    def answer(function, context):
        if function == FIRES.name:
            assert trail_done.wait(10)
        finished.append(function)
        trail_done.set()
        return Outcome(result={"status": "queued", "number": context.layer_number})

    steps = toolbox(answer).run([FIRES, TRAIL, MAP])
    assert finished == [TRAIL.name, FIRES.name, MAP.name]
    assert [step.outcome.result["number"] for step in steps[:2]] == [0, 1]


def test_an_ambiguous_call_is_tried_again_with_its_neighbours_places_and_its_own_number():
    def answer(function, context):
        if function == FIRES.name:
            return Outcome(result={"status": "queued"}, area=AREA)
        status = "queued" if context.earlier_areas == [AREA] else "ambiguous"
        return Outcome(result={"status": status, "number": context.layer_number})

    assert toolbox(answer).run([TRAIL, FIRES])[0].outcome.result == {
        "status": "queued",
        "number": 0,
    }


def test_a_failed_invoke_is_repeated_as_the_same_call_and_then_is_unavailable():
    seen = []

    def answer(function, context):
        seen.append((context.call_id, context.layer_number))
        raise Unavailable(function, "internal error")

    (step,) = toolbox(answer).run([FIRES])
    assert step.outcome.status == "unavailable"
    assert seen == [("a.0", 0)] * 2


def test_a_call_that_outlasts_the_deadline_is_unavailable():
    release = Event()

    def answer(function, context):
        release.wait(10)
        return Outcome(result={"status": "queued"})

    (step,) = toolbox(answer, seconds=0.05).run([FIRES])
    release.set()
    assert "timed out" in step.outcome.result["message"]


def test_bad_calls_say_what_to_correct_and_take_no_number():
    box = toolbox(
        lambda _, context: Outcome(result={"status": "queued", "n": context.layer_number})
    )
    unknown, misspelt, not_an_object, good = box.run(
        [
            Call(name="get_fires", arguments={}),
            Call(name=FIRES.name, arguments={"place": "Cascades", "radiusMiles": -1}),
            Call(name=FIRES.name, arguments="Cascades"),
            FIRES,
        ]
    )
    assert [step.outcome.status for step in (unknown, misspelt, not_an_object)] == ["invalid"] * 3
    assert "hazards_near" in unknown.outcome.result["message"]
    assert all(
        name in json.dumps(misspelt.outcome.result) for name in ("location", "radiusMiles", "place")
    )
    assert good.outcome.result["n"] == 0


def test_a_call_that_hangs_does_not_hold_up_another_about_the_same_place():
    answered = Event()

    def answer(function, context):
        if function == "get_weather":
            answered.wait(10)
        answered.set()
        return Outcome(result={"status": "ok"})

    weather = Call(name="get_weather", arguments=FIRES.arguments)
    steps = toolbox(answer, seconds=2).run([weather, FIRES])
    assert [step.outcome.status for step in steps] == ["ok", "ok"]


def test_no_more_tools_run_at_once_than_there_are_slots():
    running, seen, pair = [], [], Barrier(2, timeout=10)

    def answer(function, context):
        running.append(context.call_id)
        pair.wait()
        seen.append(len(running))
        pair.wait()
        running.remove(context.call_id)
        return Outcome(result={"status": "ok"})

    calls = [Call(name="locate", arguments={"location": f"Lake {n}"}) for n in range(6)]
    steps = replace(toolbox(answer), slots=Semaphore(2)).run(calls)
    assert [step.outcome.status for step in steps] == ["ok"] * 6
    assert max(seen) == 2
