import json
from datetime import timedelta
from pathlib import Path

import pytest

from infra.cli.script import Text, Wait, read_script

pytestmark = pytest.mark.long

HIKER, OTHER = "+12065550101", "+12065550188"
HELP = b'{"from": "+12065550101", "text": "HELP"}'


def script(*steps):
    Path("script.jsonl").write_text("\n".join(map(json.dumps, steps)))
    return "script.jsonl"


def test_a_script_has_two_senders_a_code_and_a_clock(trailtext):
    steps = script(
        {"from": HIKER, "text": "text me if a fire starts near PCT Washington section J"},
        {"from": HIKER, "text": "PAIR"},
        {"from": OTHER, "text": "PAIR {code}"},
        {"from": OTHER, "text": "map of PCT Washington section J"},
        {"wait": "20m"},
        {"wait": "8h"},
    )
    code, out, _ = trailtext("play", "--demo", "--json", steps)
    _, _, paired, mapped, soon, later = (json.loads(line)["sent"] for line in out.splitlines())
    assert code == 0
    assert {(one["to"], one["map"]) for one in paired} == {(OTHER, None)}
    assert "Paired" in paired[0]["text"]
    assert Path(mapped[-1]["map"]).exists()
    assert not any("Dogwood" in one["text"] for one in soon)
    assert {one["to"] for one in later} == {HIKER}
    assert any("Dogwood" in one["text"] for one in later)


def test_a_code_that_was_never_sent_ends_the_play_at_its_line(trailtext):
    steps = script({"from": HIKER, "text": "HELP"}, {"from": OTHER, "text": "PAIR {code}"})
    code, out, err = trailtext("play", "--demo", steps)
    assert (code, out.startswith(f"{HIKER} < DEMO TrailText")) == (1, True)
    assert "Line 2" in err.splitlines()[-1]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_script_reads_the_same_however_it_was_saved(tmp_path, encoding, ending):
    lines = [f'{{"from": "{HIKER}", "text": "cañón\u2028wx"}}', " ", '{"wait": "1d 1.5h"}', ""]
    (path := tmp_path / "script").write_bytes(ending.join(lines).encode(encoding))
    assert read_script(path) == [Text(1, HIKER, "cañón\u2028wx"), Wait(3, timedelta(hours=25.5))]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"{'wait': '8h'}", "not JSON"),
        (b'["wait"]', "neither"),
        (b'{"text": "hi"}', "neither"),
        (b'{"from": "+12065550101", "text": 5}', "neither"),
        (b'{"from": "+12065550101", "text": "hi", "wait": "1h"}', "neither"),
        (b'{"from": "mom", "text": "hi"}', "'mom'"),
        (b'{"wait": "8"}', "'8'"),
        (b'{"wait": "-1h"}', "'-1h'"),
        (b'{"wait": "99999999999999d"}', "at most"),
        (b'{"wait": "8h"}', "--demo"),
        (b'{"from": "+12065550101", "text": "ca\xf1on"}', "UTF-8"),
    ],
)
def test_a_bad_line_is_named_before_anything_is_played(trailtext, line, cause):
    Path("script.jsonl").write_bytes(b"\n".join([HELP, b"", line]))
    source = [] if cause == "--demo" else ["--demo"]
    code, out, err = trailtext("play", *source, "script.jsonl")
    assert (code, out, len(err.splitlines())) == (1, "", 1)
    assert "Line 3" in err
    assert cause in err
