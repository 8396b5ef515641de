import json
from datetime import timedelta

import pytest

from trailtext.clock import real_now

UNTIL = str(real_now().date() + timedelta(days=9))
GIVEN = ("--source", "Lassen NF", "--until", UNTIL)
AREA = {"type": "Polygon", "coordinates": [[[-121, 40], [-121, 41], [-120, 41], [-121, 40]]]}
FEATURE = {"type": "Feature", "geometry": AREA, "properties": None}


def test_notices_are_added_listed_and_ended(deploy, trailtext, tmp_path):
    deploy()
    file = tmp_path / "fox.geojson"
    forms = (AREA, "utf-8"), (FEATURE, "utf-8-sig"), ({"features": [FEATURE]}, "utf-16")
    for number, (form, encoding) in enumerate(forms, 1):
        file.write_text(json.dumps(form), encoding)
        added = trailtext("notice", "add", "--area", str(file), "--title", "Fox Fire", *GIVEN)
        assert added.out == (
            f"{number}. Fox Fire: the area in fox.geojson, to {UNTIL}. Source: Lassen NF\n"
        )
    assert trailtext("notice", "end", "2").out == "Notice 2 has ended.\n"
    assert [line[0] for line in trailtext("notice", "list").out.splitlines()] == ["1", "3"]
    assert "No notice 2 is in force" in trailtext("notice", "end", "2").err


@pytest.mark.parametrize(
    ("content", "why"),
    [("<kml/>", "not GeoJSON"), ("[]", "not GeoJSON"), ('{"features": []}', "no area or line")],
)
def test_a_file_with_no_area_is_refused(deploy, trailtext, tmp_path, content, why):
    deploy()
    (tmp_path / "area").write_text(content)
    ran = trailtext("notice", "add", "--area", str(tmp_path / "area"), *GIVEN)
    assert (ran.code, why in ran.err) == (1, True)


def test_with_no_stack_it_says_so(trailtext):
    assert "There is no TrailText stack" in trailtext("notice", "list").err
