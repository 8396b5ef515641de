import os
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

import httpx2
import pytest

import functions
from infra.aws import template
from infra.local.scenes.demo import demo_scene
from trailtext.tools.registry import TOOLS

pytestmark = pytest.mark.long

QUESTION = "Show me fires near PCT Washington section J"
IN_A_NEW_PROCESS = """
import json, sys
from importlib import import_module
from types import SimpleNamespace

answer, sys.stdout = sys.stdout, sys.stderr
context = SimpleNamespace(get_remaining_time_in_millis=lambda: 90_000)
json.dump(import_module(sys.argv[1]).handler(json.load(sys.stdin), context), answer)
"""


def test_every_module_and_every_tool_is_a_function_in_the_template():
    modules = {path.stem for path in Path(functions.__path__[0]).glob("[a-z]*.py")}
    assert set(template.functions()) == modules
    assert set(TOOLS) <= modules


def test_functions_in_separate_processes_draw_the_same_map(open_stack, demo):
    together = demo.text(QUESTION)
    stack, ran = open_stack(demo.scene), []
    others = {name for one in template.functions().values() for name in one.variables}

    def run(function, payload):
        """With only the variables that the template gives this one function."""
        ran.append(function.name)
        hidden = others - function.variables.keys()
        return subprocess.run(
            [sys.executable, "-c", IN_A_NEW_PROCESS, f"functions.{function.name}"],
            input=payload,
            env={name: value for name, value in os.environ.items() if name not in hidden},
            stdout=subprocess.PIPE,
            check=True,
            timeout=90,
        ).stdout

    stack.router.run = run
    apart = stack.text(QUESTION)
    assert {"sms_inbound", "converse", "retrieve_wildfire_layer", "generate_map"} <= set(ran)
    assert apart.jpeg is not None
    assert (apart.replies, apart.jpeg) == (together.replies, together.jpeg)


def test_a_maps_link_serves_it_until_it_expires(demo):
    *_, drawn = demo.call(
        ("retrieve_trail_layer", {"trailName": "PCT Washington Section J"}),
        ("generate_map", {"style": "plain"}),
    )
    link = drawn.outcome.result["mapUrl"]
    assert httpx2.get(f"{link}.jpg").content == demo.picture(drawn)
    assert "noindex" in httpx2.get(link).headers["x-robots-tag"]
    assert httpx2.get(link[:-1]).status_code == 404
    demo.set_now(demo.scene.now + timedelta(days=31))
    assert httpx2.get(link).status_code == 404


def test_a_map_text_and_code_each_hold_three_functions_on_a_new_accounts_share(open_stack):
    stack = open_stack(demo_scene(), TRAILTEXT_TOOLS_AT_ONCE="2")
    running, peaks, run = [], [], stack.router.run

    def counting(function, payload):
        running.append(function.name)
        peaks.append(len(running))
        try:
            return run(function, payload)
        finally:
            running.remove(function.name)

    stack.router.run = counting
    assert stack.text(QUESTION).jpeg
    assert max(peaks) == 3

    peaks.clear()
    code = "await asyncio.gather(*[locate(f'PCT mile {2400 + n}') for n in range(4)])"
    (step,) = stack.call(("run_code", {"code": f"import asyncio\nlen({code})"}))
    assert (step.outcome.status, len(peaks), max(peaks)) == ("ok", 5, 2)  # converse is the third
