"""What code may tell the hiker: only what can be traced to a tool, or is marked as computed."""

from datetime import timedelta

import pytest

from infra.local.scripted_claude import ScriptedClaude, environment, reply, say
from infra.local.server import serving
from tests.watches.conftest import whole
from trailtext.errors import Invalid
from trailtext.sandbox.provenance import Provenance
from trailtext.sandbox.telling import Teller, rows_in
from trailtext.tools.call import Outcome, Step
from trailtext.wording.unchecked import table_facts
from trailtext.wording.voice import Voice

ALONG = 'r = await hazards_along_trail(trailName="PCT WA Section J")\n'
RANKED = ALONG + (
    'fires = sorted(r["fires"], key=lambda fire: -(fire["acres"] or 0))\n'
    'rows = [{"name": fire["name"], "acres": fire["acres"]} for fire in fires]\n'
)
LAYER = 'f = (await retrieve_wildfire_layer(location="47.428, -121.4135"))["layerId"]\n'
NEAREST = 'await sql("SELECT name, distanceMiles FROM f WHERE name = ?", ["Alder"], f={})'
FIRES = [
    {"name": "Alder", "acres": 1200.4, "percentContained": 10, "partOf": "North Complex"},
    {"name": "Birch", "acres": 43, "percentContained": 100, "partOf": "South Complex"},
]


def told(*rows, hikers_words="is the PCT open? I did 20 on Monday"):
    return Teller(Provenance(earlier={"fires": FIRES}), hikers_words).table(rows)


def worded(table, now):
    facts = table_facts(table, Voice(now))
    return " ".join([*(fact.text for fact in facts), *facts[0].footnotes])


def test_a_rows_own_values_are_told_exactly_however_code_rounded_or_spelt_them():
    (row,) = told({"fire": "ALDER fire", "acres": 1200, "percent_contained": 10}).rows
    assert (row.texts, row.acres, row.percent_contained) == (["Alder"], 1200.4, 10)
    assert row.computed == {}


@pytest.mark.parametrize(
    ("row", "why"),
    [
        ({"name": "Ghost"}, "not as a tool gave it"),
        ({"name": "Alder", "note": "moving north"}, "not as a tool gave it"),
        ({"name": "Alder", "partOf": "South Complex"}, "not as a tool gave it"),
        ({"name": "PCT", "status": "open"}, "not as a tool gave it"),
        ({"name": "Alder", "acres": 43}, "own value"),
        ({"name": "Alder", "Acres ": 43}, "own value"),
        ({"name": "Alder", "percent contained": 100}, "own value"),
        ({"name": "Monday", "aqi": 20}, "own value"),
        ({"acres": 1200.4}, "own value"),
        ({"name": "Alder", "go north 2 mi!": 1}, "short label"),
        ({"name": "Alder", "trailIsOpen": 1}, "may not say"),
        ({"name": "Monday", "fires": 0}, "may not say"),
        ({"name": "Alder", "passable": True}, "a text or a number"),
        ({"name": "Alder", "ratio": float("nan")}, "a text or a number"),
        ({"name": "Alder", "ratio": 10**400}, "a text or a number"),
        ({"name": "Alder", "miles": [1, 2]}, "a text or a number"),
        (dict.fromkeys("abcdef", 1), "Select the columns"),
        ({"name": "the PCT"}, "row of numbers"),
        ({}, "Select the columns"),
    ],
)
def test_a_row_that_cannot_be_traced_is_refused(row, why):
    with pytest.raises(Invalid, match=why):
        told(row)


def test_other_numbers_are_marked_as_computed(clock):
    table = told({"name": "Alder", "distanceMiles": 40}, {"day": "Monday", "miles": 20})
    assert worded(table, clock()) == (
        "Computed: 1) Alder Fire, 1,200 acres, 10% contained, distance miles 40 (computed). "
        "2) Monday, miles 20 (computed)."
    )


def test_rows_past_the_tenth_are_counted_and_an_empty_table_is_no_all_clear(clock):
    assert worded(told(*[{"name": "Birch"}] * 13), clock()).endswith(
        "10) Birch Fire. 3 more rows are not listed."
    )
    assert "rules nothing out" in worded(told(), clock())


@pytest.mark.parametrize("value", [{"Birch": 2}, [["Birch", 2]], [{"name": "Birch", "value": 2}]])
def test_a_value_is_read_as_rows_in_any_common_form(value):
    assert rows_in(value) == [{"name": "Birch", "value": 2}]


def test_a_long_list_travels_on_cut_to_what_may_have_to_be_told():
    fires = [{"name": f"Creek {n}", "distanceMiles": n / 4} for n in range(3000)]
    fires[2500]["crossings"] = [{"fromMile": 1, "toMile": 2}]
    provenance = Provenance()
    result = {"status": "ok", "fires": fires, "moreFires": 2}
    provenance.add_step(Step("hazards_near", {}, Outcome(result=result)))
    (step,) = provenance.steps
    assert step.outcome.result["fires"] == [*fires[:21], fires[2500]]
    assert step.outcome.result["moreFires"] == 2 + 3000 - 22


def test_hazards_are_passed_on_when_the_code_then_fails(coder):
    (inner,) = coder.step(ALONG + "1 / 0").outcome.inner_steps
    assert inner.outcome.result["fires"][0]["name"] == "Alder"


@pytest.mark.parametrize(
    "code",
    [
        'await tell([{"the trail is open": 3}])',
        'await queue_layer([{"latitude": 47, "longitude": -121}], "No fires here")',
        'await chart([1, 2], [3, 4], title="All clear")',
        'await chart([1, 2], {"Safe to hike": [3, 4]})',
        'await chart(["Closure lifted"], [3], kind="bar")',
    ],
)
def test_a_reassuring_title_is_refused(coder, code):
    assert "may not say that anything is safe" in coder.failure(code)


def test_a_saved_variable_is_held_to_what_the_tool_gave(coder):
    coder.value(RANKED + 'rows[0]["acres"] = 5\nrows[1]["name"] = "Ghost"')
    assert "own value" in coder.failure("await tell(rows[:1])")
    assert "'Ghost' is not as a tool gave it" in coder.failure("await tell(rows[1:2])")
    assert coder.step("rows").result.table is None
    assert len(coder.step("rows[2:]").result.table.rows) == len(coder.value("rows")) - 2 > 0


def test_copying_a_saved_row_does_not_make_it_younger(coder, stack):
    coder.value(LAYER + "rows = " + NEAREST.format("f"))
    stack.set_now(later := stack.scene.now + timedelta(hours=5))
    coder.value("copy = rows")
    for code in ("copy", '[{"name": "Alder"}]'):
        words = worded(coder.step(code).result.table, later)
        assert words.endswith("Feeds as of 5h ago; reports may be older.")


def test_a_layer_that_code_made_is_no_source(coder):
    ghost = '[{"name": "Ghost", "acres": 5, "latitude": 47, "longitude": -121}]'
    code = f'g = (await queue_layer({ghost}))["layerId"]\n'
    code += 'await tell(await sql("SELECT name, acres FROM g", g=g))'
    assert "'Ghost' is not as a tool gave it" in coder.failure(code)


def test_a_distance_is_not_told_as_from_a_title_that_code_gave(coder, stack):
    (own,) = coder.step(LAYER + NEAREST.format("f")).result.table.rows
    assert (own.distance_from[:6], own.computed) == ("47.428", {})
    coder.value('g = (await queue_layer(f, "Stevens Pass"))["layerId"]')
    (moved,) = coder.step(NEAREST.format("g")).result.table.rows
    assert (moved.distance_from, moved.computed) == (None, {"distanceMiles": own.distance_miles})


@pytest.fixture
def converse(coder, stack, setenv):
    """Sends a text that the model answers by running `code`, and gives the reply."""

    def send(text, code, *later):
        model = ScriptedClaude(reply(("run_code", {"code": code})), *later)
        with serving(model) as url:
            setenv(environment(url))
            words = whole(stack.text(text, sender=coder.sender).replies)
        assert (len(model.requests), model.rejections) == (1 + len(later), [])
        return words

    return send


@pytest.mark.parametrize(
    ("ending", "heading"),
    [("await tell(rows[:2])", "Computed"), ("rows[:2]", "Computed")],
)
def test_a_ranking_reaches_the_phone_in_one_model_call(converse, ending, heading):
    words = converse("rank them by size for PCT WA section J", RANKED + ending)
    assert (
        f"{heading}: 1) Alder Fire, 1,200 acres, mapped 9h ago. "
        "2) Cedar Flat prescribed burn, 180 acres, mapped"
    ) in words
    assert "Feeds as of" not in words
    assert "2408-2411" in words


def test_a_number_with_no_label_gets_its_rows_own(converse):
    code = RANKED + '[[one["name"], one["acres"]] for one in rows[:2]]'
    assert "1) Alder Fire, 1,200 acres" in converse("biggest on PCT WA section J?", code)


def test_code_can_neither_invent_a_fire_nor_hide_one_that_its_calls_found(converse):
    code = ALONG + '[{"name": "Ghost", "acres": 1200}]'
    words = converse("biggest on PCT WA section J?", code, reply())
    assert "Ghost" not in words
    assert "Alder Fire crosses PCT mi 2408-2411" in words


def test_what_the_small_model_wrote_is_no_source(coder, setenv):
    with serving(ScriptedClaude(say('[{"name": "Ghost"}]'))) as url:
        setenv(environment(url))
        refusal = coder.failure('await tell(await ask_model("Which?", {"type": "array"}))')
    assert "'Ghost' is not as a tool gave it" in refusal
