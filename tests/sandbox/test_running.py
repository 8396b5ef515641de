"""Code against the real tools: calls, checks, errors and limits."""

import inspect
import re
import threading
from dataclasses import replace
from pathlib import Path

import pytest
from pydantic.alias_generators import to_camel

from infra.local.router import run_in_process
from trailtext.clock import Deadline
from trailtext.sandbox import helpers
from trailtext.tools.code import HELPERS

NEAR = 'r = await hazards_near(location="Snoqualmie Pass")\n'


def test_code_gets_what_a_direct_call_gets(coder, stack):
    (direct,) = stack.call(("hazards_near", {"location": "Snoqualmie Pass"}))
    result = coder.result(NEAR + 'print("seen")\n[f["name"] for f in r["fires"]]')
    names = [fire["name"] for fire in direct.outcome.result["fires"]]
    assert names
    assert result == {"status": "ok", "value": names, "output": "seen\n"}


def test_defaults_are_filled_in_so_that_filtering_by_kind_finds_wildfires(coder):
    code = NEAR + '[f["name"] for f in r["fires"] if f.get("kind") == "wildfire"], r["moreFires"]'
    assert coder.value(code) == [["Alder", "Birch"], 0]


def test_gathered_calls_run_side_by_side(coder, stack, monkeypatch):
    everyone_has_started = threading.Barrier(10, timeout=20)

    def run(function, payload):
        if function.name == "locate":
            everyone_has_started.wait()
        return run_in_process(function, payload)

    monkeypatch.setattr(stack.router, "run", run)
    code = """import asyncio
async def latitude(n):
    return (await locate(f"47.{n}5, -121.2"))["latitude"]
await asyncio.gather(*[latitude(n) for n in range(10)])"""
    assert coder.value(code) == [float(f"47.{n}5") for n in range(10)]


def test_layers_from_code_share_the_turns_queue_and_counter(coder, stack):
    code = """import asyncio
layers = await asyncio.gather(
    retrieve_closure_layer(location="PCT WA Section J"),
    retrieve_trail_layer(trailName="PCT WA Section J"))
[layer["layerId"] for layer in layers]"""
    *_, ran, _, viewed = stack.call(
        ("retrieve_wildfire_layer", {"location": "PCT WA Section J"}),
        ("run_code", {"code": code + "\n1 / 0"}),
        ("run_code", {"code": code}),
        ("generate_map", {"style": "plain"}),
        ("view_map", {"mapId": "last"}),
        sender=coder.sender,
    )
    assert ran.outcome.result["value"] == ["closures-3", "trail-4"]
    assert viewed.outcome.result["layerIds"] == ["wildfires-0", "closures-3", "trail-4"]


def test_a_failed_call_is_reported_even_if_the_code_passes_over_it(coder):
    result = coder.result('len((await hazards_near(location="zzyzzq")).get("fires", []))')
    assert result["value"] == 0
    assert "1 of 1 tool calls failed. hazards_near: not_found" in result["message"]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (NEAR + 'r["fire"]', 'line 2: Unknown key "fire"'),
        (NEAR + 'sorted(r["fires"], key=lambda f: f["size"])', 'line 2: Unknown key "size"'),
        (NEAR + 'locate(location="me")["name"]', "Add `await`"),
        (NEAR + 'retrieve_trail_layer(trailName="PCT")\n1', "Add `await`"),
        (NEAR + 'await locate(place="me")', "`place` does not match"),
        (NEAR + "await locate(location=5)", "Expected `str`"),
        (NEAR + "fetch(r)", "`fetch` used when not defined"),
        (NEAR + 'await run_code(code="1")', "`run_code` used when not defined"),
    ],
)
def test_a_certain_mistake_stops_the_run_before_any_call(coder, code, expected):
    step = coder.step(code)
    assert expected in step.outcome.result["message"]
    assert step.outcome.inner_steps == []


def test_working_code_that_the_checker_dislikes_still_runs(coder):
    code = """import re
for f in r["fires"]:
    f["score"] = 1
    f.update(rank=2)
try:
    seen
except NameError:
    seen = list(map(str, filter(None, [0, 1])))
first = r["fires"][0]
[first["score"], first["rank"], first["acres"] * 2, re.search("A.", first["name"]).group(), seen,
 r["extra"] if "extra" in r else getattr(r, "none", 0)]"""
    assert coder.value(NEAR + code) == [1, 2, 2400, "Al", ["1"], 0]


def test_common_gaps_in_the_interpreter_are_bridged(coder):
    code = """from operator import itemgetter
import heapq
rows = [{"é": 2}, {"é": 1}, {"é": 3}]
odd = (row["é"] for row in rows
       if row["é"] % 2)
answer = ["é", next(odd), next(odd), next((r for r in rows if r["é"] > 5), None),
          sorted(rows, key=itemgetter("é"))[0], heapq.nlargest(1, rows, key=itemgetter("é"))]"""
    assert coder.value(code) == ["é", 1, 3, None, {"é": 1}, [{"é": 3}]]


def test_values_come_back_as_json(coder):
    code = """import datetime
{1: {3, 2}, "day": datetime.date.today(), "odd": (float("nan"), 10 ** 30)}"""
    assert coder.value(code) == {"1": [2, 3], "day": "2026-08-14", "odd": [None, 1e30]}


def test_an_error_is_short_and_names_its_line(coder):
    coder.value("def old(row):\n    return row['x']")
    result = coder.result("print('so far')\ndef new():\n    return old({})\n\nnew()")
    assert result["message"].startswith("line 3, `return old({})`: KeyError")
    assert result["output"] == "so far\n"
    assert coder.failure("1\nif").startswith("line 2, `if`: SyntaxError")


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("while True:\n    try: pass\n    except BaseException: pass", "time limit of 0.3 s"),
        ("'x' * 10 ** 10", "memory limit is 256 MB"),
        ("def down(): down()\ndown()", "RecursionError"),
        ("'x' * 30_000", "over the limit of 24,000 characters"),
        ("a = [0]\nfor _ in range(25): a = [a, a]\na", "over the limit of 24,000 characters"),
        ("big = 'x' * 2_000_000\n1", "over the limit of 1 MB"),
        ("for _ in range(4): await locate('47.5, -121.2')", "limit is 3 tool calls"),
        ("for _ in range(4): await sql('SELECT 1')", "limit is 3 calls of sql"),
        ("call = locate('47.5, -121.2')\n1", "never awaited"),
        ("await locate('x' * 5000)", "4,000 characters at most"),
        ("[sql('x' * 5_000_000) for _ in range(2)]", "arguments are over the size limit"),
        ("open('notes.txt', 'w')", "no files"),
        ("import os\nos.getenv('TRAILTEXT_TABLE')", "not supported"),
        ("import socket", "No module named 'socket'"),
    ],
)
def test_each_limit_has_a_message_and_leaves_the_variables_whole(coder, limit, code, expected):
    limit(compute_s=0.3 if "while" in code else 5, calls=3, helper_calls=3, variables_mb=1)
    coder.value("kept = [1]")
    assert expected in coder.failure(f"kept.append(2)\n{code}")
    assert coder.value("kept") == [1]


def test_long_output_is_cut_and_says_so(coder):
    result = coder.result("for _ in range(1000): print('x' * 99)")
    assert len(result["output"]) == 8000
    assert "cut at 8,000" in result["message"]


def test_a_large_closing_assignment_is_saved_but_not_shown(coder):
    result = coder.result("rows = list(range(20_000))")
    assert (result["value"], result["message"]) == (None, "`rows` is saved, but too large to show.")
    assert coder.value("len(rows)") == 20_000


def test_a_run_ends_before_its_caller_stops_waiting(coder, stack):
    toolbox = replace(stack.toolbox(coder.sender), deadline=Deadline.after(3.5))
    step = toolbox.call("run_code", {"code": "while True: pass"})
    assert "time for this answer is nearly over" in step.outcome.result["message"]


def test_the_helpers_are_described_as_they_are():
    described = {}
    exec(f"from typing import Any\n{HELPERS}", described)
    for name in helpers.NAMES:
        _, *real = inspect.signature(getattr(helpers.Helpers, name)).parameters
        assert list(inspect.signature(described[name]).parameters) == list(map(to_camel, real))


def test_the_manuals_examples_run(coder):
    manual = (Path(__file__).parents[2] / "docs/code.md").read_text()
    examples = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    air, largest, overlap = (coder.step(code).result for code in examples)
    assert [row.aqi for row in air.table.rows] == [165] * 3
    assert largest.table.rows[0].acres == 1200
    assert [row["name"] for row in overlap.value] == ["Alder"]
