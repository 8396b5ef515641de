import json
import subprocess
import sys
from dataclasses import replace
from datetime import timedelta

import pytest

from trailtext.sandbox.memory import Memory
from trailtext.state.variables import SavedVariables, describe_variables
from trailtext.storage import Key, conversation_folder, conversation_partition
from trailtext.tools.call import ToolRequest

IN_A_NEW_PROCESS = """
import sys
from infra.aws.template import functions
from infra.local.router import run_in_process
sys.stdout.buffer.write(run_in_process(functions()["run_code"], sys.stdin.buffer.read()))
"""


def request_for(coder, code, **context):
    context = coder.stack.toolbox(coder.sender).context.model_copy(update=context)
    return ToolRequest(context=context, arguments={"code": code}).model_dump(mode="json")


def summary_key(coder):
    return Key(conversation_partition(coder.conversation_id), "variables#conversation")


def stored_keys(coder):
    return coder.stack.bucket.keys(conversation_folder(coder.conversation_id) + "variables/")


def test_a_variable_is_read_in_another_process_three_days_on(coder, stack):
    coder.value("camps = {'Hope Lake': 2459.2}\ndef ahead(name): return camps[name] - 2400")
    stack.set_now(stack.scene.now + timedelta(days=3))
    request = request_for(coder, "import datetime\nahead('Hope Lake') // 1, datetime.date.today()")
    child = subprocess.run(
        [sys.executable, "-c", IN_A_NEW_PROCESS],
        input=json.dumps(request).encode(),
        capture_output=True,
        check=True,
    )
    assert json.loads(child.stdout)["result"]["value"] == [59, "2026-08-17"]


def test_a_variable_keeps_its_own_age_through_later_runs(coder, stack):
    coder.value("fires = ['Alder']\ndef first(rows): return rows[0]")
    stack.set_now(stack.scene.now + timedelta(days=3))
    assert "message" not in coder.result("camps = ['Hope Lake']")
    assert describe_variables(stack.table, coder.conversation_id).splitlines()[1:] == [
        "first: function",
        "fires: list[1] of str (set 2026-08-14 22:00 UTC)",
        "camps: list[1] of str",
    ]
    old = coder.result("first(fires + camps)")
    assert old["message"] == "Old data was read: `fires` (set 2026-08-14 22:00 UTC)."
    coder.value("fires = []")
    assert "message" not in coder.result("fires")


def test_variables_expire_with_the_conversation(coder, stack):
    coder.value("camps = 1")
    stack.set_now(stack.scene.now + timedelta(days=31))
    assert describe_variables(stack.table, coder.conversation_id) == ""
    assert "not defined" in coder.failure("camps")


def test_the_model_is_told_names_and_shapes_but_no_contents(coder, stack):
    coder.value("""import json
camps = [{"name": "Hope Lake", "mile": 2459.2}] * 12
by_name = {"Hope Lake": 1}
note = "meet at Stevens"
def double(x): return 2 * x""")
    coder.value("camps = camps[:11]")
    assert describe_variables(stack.table, coder.conversation_id).splitlines()[1:] == [
        "json: module",
        "double: function",
        "by_name: dict[1]",
        "note: str",
        "camps: list[11] of {name, mile}",
    ]
    assert len(stored_keys(coder)) == 1


def test_other_conversations_and_scopes_have_their_own(coder, stack):
    coder.value("camps = 1")
    assert "not defined" in coder.stranger().failure("camps")
    watch = request_for(coder, "camps = len(locals().get('camps', []) or [])", variables_scope="w1")
    assert stack.router.invoke("run_code", watch)["result"]["value"] == 0
    assert coder.value("camps") == 1


@pytest.mark.parametrize("fault", ["altered", "missing", "another's"])
def test_bytes_that_were_not_signed_for_this_conversation_are_not_loaded(coder, stack, fault):
    coder.value("camps = 1")
    (key,) = stored_keys(coder)
    body = stack.bucket.get(key).body
    if fault == "altered":
        changed = replace(Memory.from_bytes(body), fallback={"camps": "2"})
        stack.bucket.put(key, changed.to_bytes())
    elif fault == "missing":
        stack.bucket.delete_all(key)
    else:
        owner, coder = coder, coder.stranger()
        stack.bucket.put(key.replace(owner.conversation_id, coder.conversation_id), body)
        summary = stack.table.get(summary_key(owner), SavedVariables)
        stack.table.put(summary_key(coder), summary, timedelta(days=1))
    result = coder.result("'camps' in locals()")
    assert result["value"] is False
    assert "could not be restored" in result["message"]


def test_plain_variables_survive_a_dump_that_cannot_be_loaded(coder, monkeypatch):
    to_bytes = Memory.to_bytes
    with monkeypatch.context() as patch:
        patch.setattr(Memory, "to_bytes", lambda one: to_bytes(replace(one, dump=one.dump[:40])))
        coder.value("camps = [{'mile': 2459.2}]\ndef double(x): return 2 * x")
    result = coder.result("camps, 'double' in locals()")
    assert result["value"] == [[{"mile": 2459.2}], False]
    assert "restored from JSON" in result["message"]
    assert coder.result("camps") == {"status": "ok", "value": [{"mile": 2459.2}], "output": ""}


def test_a_repeated_invoke_does_not_run_the_code_again(coder, stack):
    coder.value("days = 0")
    request = request_for(coder, "days += 1", call_id="attempt.0")
    first, second = (stack.router.invoke("run_code", request) for _ in range(2))
    assert first == second
    assert coder.value("days") == 1


def test_a_run_that_crashed_is_not_started_again(coder, stack, monkeypatch):
    coder.value("days = 0")
    with monkeypatch.context() as patch:
        patch.setattr(Memory, "to_bytes", lambda _: 1 / 0)
        assert "interrupted" in coder.result("days += 1")["message"]
    assert len(stack.router.crashes) == 1
    stack.router.crashes.clear()
    assert coder.value("days") == 0


def test_a_saved_variable_cannot_hide_a_function_for_good(coder):
    coder.value("sql = 'SELECT 7 AS n'\nquery = sql\ntype = list = json = None")
    assert coder.value("await sql(query)") == [{"n": 7}]


def test_forget_erases_variables_and_tables(coder, stack):
    coder.value("camps = await buffer_shapes([{'latitude': 47, 'longitude': -121}], 1)")
    stack.text("FORGET", sender=coder.sender)
    assert stack.bucket.keys(conversation_folder(coder.conversation_id)) == []
    assert "not defined" in coder.failure("camps")
