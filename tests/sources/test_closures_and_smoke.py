"""Neither service has a recording, so these inputs are synthetic."""

from datetime import UTC, datetime, timedelta

import pytest
from httpx2 import Response

from tests.hazards.made import NOW, box, line, ms, point, record
from trailtext.errors import Unavailable
from trailtext.sources.closures import CLOSURES, in_force, read_closures
from trailtext.sources.smoke import SMOKE

DAY = timedelta(days=1)


def closure_layers(*bodies):
    return lambda request: Response(200, json=bodies[int(request.url.path.split("/")[-2])])


def test_closures_come_from_all_three_layers(answered_by):
    shapes = [point(0, 0), line((0, 0), (1, 1)), box(0, 0, 1, 1)]
    bodies = [{"features": [record(shape, FireName="ELK FIRE")]} for shape in shapes]
    closures, _ = CLOSURES.fetch(answered_by(closure_layers(*bodies)))
    assert closures.kinds.tolist() == [0, 1, 2]
    assert {row["name"] for row in closures.properties} == {"Elk"}


def test_one_closure_layer_failing_is_an_outage(answered_by):
    bodies = [{"features": []}, {"features": []}, {"error": {"code": 500}}]
    with pytest.raises(Unavailable):
        CLOSURES.fetch(answered_by(closure_layers(*bodies)))


@pytest.mark.parametrize(
    ("fields", "count"),
    [
        ({}, 1),
        ({"ClosureStatus": "Rescinded"}, 0),
        ({"ClosureEndDate": ms(NOW - 3 * DAY)}, 0),
        ({"ClosureEndDate": ms(NOW.replace(hour=0))}, 1),
        ({"ClosureStartDate": ms(NOW + DAY / 2)}, 1),
        ({"ClosureStartDate": ms(NOW + 3 * DAY)}, 0),
    ],
    ids=["no dates", "rescinded", "expired", "last day", "tomorrow", "next week"],
)
def test_which_closures_are_in_force(fields, count):
    closures, _ = read_closures([record(point(0, 0), **{"ClosureStatus": "Active", **fields})])
    assert len(in_force(closures, NOW)) == count


def test_a_closure_that_cannot_be_placed_leaves_a_caveat():
    closures, (caveat,) = read_closures([record(None, FireName="Elk"), record(point(0, 0))])
    assert (len(closures), "Elk" in caveat.text) == (1, True)


def plume(density, coordinates="-121,47,0 -120,47,0\n-120,48,0 -121,47,0"):
    return f"""<Placemark>
    <description><![CDATA[Start Time: 2026226 1300UTC<br>End Time: 2026226 1700UTC]]></description>
      <styleUrl>#Smoke_{density}_style</styleUrl>
      <Polygon><outerBoundaryIs><LinearRing><coordinates>{coordinates}</coordinates></LinearRing>
      </outerBoundaryIs></Polygon></Placemark>"""


def kml(*plumes):
    return f'<kml xmlns="http://www.opengis.net/kml/2.2"><Folder>{"".join(plumes)}</Folder></kml>'


def days(today, yesterday):
    def respond(request):
        name = request.url.path.partition("/KML/")[2]
        body = {"2026/08/hms_smoke20260814.kml": today, "2026/08/hms_smoke20260813.kml": yesterday}
        return Response(200, text=body[name]) if body[name] else Response(404)

    return respond


def test_todays_smoke(answered_by):
    plumes, caveats = SMOKE.fetch(answered_by(days(kml(plume("Heavy")), None)))
    seen = datetime(2026, 8, 14, 17, tzinfo=UTC).timestamp()
    assert (plumes.properties, caveats) == ([{"density": "heavy", "seenAt": seen}], [])


@pytest.mark.parametrize("today", [None, kml()], ids=["missing", "bare"])
def test_yesterdays_smoke_stands_in_and_says_so(answered_by, today):
    plumes, (caveat,) = SMOKE.fetch(answered_by(days(today, kml(plume("Light")))))
    assert (len(plumes), "yesterday" in caveat.text) == (1, True)


def test_a_bad_plume_is_counted(answered_by):
    plumes, (caveat,) = SMOKE.fetch(answered_by(days(kml(plume("Light"), plume("Heavy", "x")), "")))
    assert (len(plumes), caveat.text[:2]) == (1, "1 ")


@pytest.mark.parametrize("today", [None, "<html>Down</html>", "<kml", kml(plume("Odd"))])
def test_no_readable_smoke_is_an_outage(answered_by, today):
    with pytest.raises(Unavailable):
        SMOKE.fetch(answered_by(days(today, None)))
