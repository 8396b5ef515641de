"""What `doctor` notices about upstreams that still answer, and the report that it saves."""

import gzip
import json
from dataclasses import replace

import pytest

from infra.aws.doctor.checkup import Checkup
from infra.aws.doctor.report import Recorder
from infra.local.scenes.demo import demo_scene
from infra.local.scenes.scene import BadScene, load_scene
from infra.local.scenes.upstreams import SceneUpstreams, addresses
from infra.local.server import HttpResponse, serving
from trailtext.sources.addresses import Addresses
from trailtext.sources.http import Response

PRIVATE = {
    "TRAILTEXT_FIRMS_KEY": "firmssecret",
    "TRAILTEXT_OPEN_METEO_KEY": "meteo/secret",
    "TRAILTEXT_CONTACT": "owner@example.org",
}
DAY_MS = 86_400_000
MESSAGE = "inreachlink.com/a-real-one"


def changed_world(request):
    """What differs from the demo, or None."""
    host, _, path = request.path[1:].partition("/")
    if path.endswith("FeatureServer/0"):
        days = 20_824 if "Centerline" in path else 20_460  # January 2027, and a year before
        return HttpResponse.json({"editingInfo": {"lastEditDate": days * DAY_MS}})
    quoted = [request.headers[name] for name in ("user-agent", "authorization")]
    return {
        "overpass-api.de": HttpResponse(429),
        "inreachlink.com": HttpResponse(301, headers={"Location": "https://new.garmin.com/r"}),
        "api.avalanche.org": HttpResponse(403, f"{quoted}. Call (206) 555-0142.".encode()),
    }.get(host)


@pytest.fixture(scope="module")
def examined(tmp_path_factory):
    """One live run, with keys, whose addresses lead to the demo. AWS is left out."""
    scene, file = demo_scene(), tmp_path_factory.mktemp("report") / "report.json.gz"
    upstreams = SceneUpstreams(scene, lambda: scene.now)
    with (
        serving(lambda request: changed_world(request) or upstreams(request)) as url,
        pytest.MonkeyPatch.context() as patch,
    ):
        with_password = addresses(url.replace("//", "//me:password@"))
        for name, value in (
            with_password | PRIVATE | {"TRAILTEXT_NOW": scene.now.isoformat()}
        ).items():
            patch.setenv(name, value)
        patch.setattr(Checkup, "_deployment", lambda _: [])
        findings = list(Checkup("", None, None, report_file=file).findings())
    return {one.subject: one for one in findings}, file


@pytest.mark.parametrize(
    ("subject", "said"),
    [
        ("Feed trail", "The line is from 2027-01-06, and its miles from 2026-01-07."),
        ("Other trails", "Overpass failed; Waymarked Trails stood in."),
        ("inReach links", "They now lead to new.garmin.com."),
    ],
)
def test_what_would_go_unnoticed_is_a_warning(examined, subject, said):
    finding = examined[0][subject]
    assert (finding.verdict, finding.detail) == ("warn", said)


def test_a_report_holds_each_answer_and_nothing_private(examined):
    text = gzip.decompress(examined[1].read_bytes()).decode()
    for private in ("secret", "owner@", "password", "Basic bWU", "555-0142", "127.0.0.1"):
        assert private not in text
    report = json.loads(text)["report"]
    assert "fail: Avalanche: Unavailable: HTTP 403." in report["findings"]
    assert any("/api/area/csv/[private]/" in answer["url"] for answer in report["answers"])


def test_a_report_is_a_scene_that_answers_as_the_upstreams_did(examined, open_stack):
    findings, file = examined
    scene = load_scene(file)
    replayed = {one.subject: one for one in Checkup("", None, scene).findings()}
    assert findings.keys() - replayed.keys() == {"inReach links", "Report"}
    for subject, finding in replayed.items():
        assert replace(finding, fix="") == replace(findings[subject], fix="")

    stack = open_stack(scene)
    reply = " ".join(stack.text("fires near PCT Washington section J").replies)
    assert reply.startswith("REPLAY 2026-08-14")
    assert "Alder Fire" in reply
    (elsewhere,) = stack.call(("get_weather", {"location": "40.0,-105.0"}))
    assert elsewhere.outcome.status == "unavailable"


def test_a_report_of_a_later_version_is_refused(tmp_path):
    later = {"label": "A", "now": "2027-01-01T00:00Z", "report": {"version": 2, "answers": []}}
    (tmp_path / "report.json").write_text(json.dumps(later))
    with pytest.raises(BadScene, match=r"report\.version"):
        load_scene(tmp_path / "report.json")


@pytest.mark.parametrize(
    ("given", "is_kept"),
    [
        *((number, False) for number in ("+12065550142", "1-800-555-0142", "206.555.0142")),
        *((number, False) for number in ("(206) 555-0142", "206 555 0142", "206-555-0142")),
        *((other, True) for other in ("1786744800", "-121.413,47.428 -121.4135", "06-05-22-0142")),
        *((other, True) for other in ("2026-WAOWF-000142", "End Time: 2025227 1420UTC")),
    ],
)
def test_phone_numbers_go_and_other_figures_stay(tmp_path, clock, given, is_kept):
    recorder = Recorder(Addresses(), [], clock.now, "DEMO")
    recorder.overhear("https://example.org/a?key=x", {}, Response(200, {}, f"\\n{given}.".encode()))
    recorder.save(tmp_path / "report.json")
    scene = load_scene(tmp_path / "report.json")
    (answer,) = scene.report.answers
    assert (scene.label, answer.url) == ("DEMO", "https://example.org/a")
    assert answer.body == f"\\n{given if is_kept else '[number]'}."


def test_a_report_that_cannot_be_written_is_a_failure(tmp_path, clock):
    (tmp_path / "file").touch()
    saved = Recorder(Addresses(), [], clock.now, "").save(tmp_path / "file/report.json")
    assert saved.verdict == "fail"


def test_a_real_link_is_followed_to_its_position_and_is_not_saved(
    trailtext, account, monkeypatch, tmp_path
):
    def garmin(request):
        is_page = request.path == f"/{MESSAGE}"
        return HttpResponse(200, b'{"L":47.428,"N":-121.4135}') if is_page else HttpResponse(404)

    with serving(garmin) as url:
        for name, value in addresses(url).items():
            monkeypatch.setenv(name, value)
        ran = trailtext("doctor", "--link", MESSAGE, "--report", str(tmp_path / "report.json"))

    assert "It leads to 47.4280" in ran.out
    saved = (tmp_path / "report.json").read_text()
    assert "inreach" not in saved.lower()
    assert "leads to" not in saved
