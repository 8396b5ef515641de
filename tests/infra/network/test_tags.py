import pytest

from infra.network.names import way_name
from infra.network.tags import edge_tags, landmark_kind, node_tags
from trailtext.routing.network import EdgeTag, NodeTag

TRAIL, ROAD, BACK = EdgeTag(0), EdgeTag.ROAD, EdgeTag.BACK_ROAD
MAIN = ROAD | EdgeTag.MAIN_ROAD


def tags(written):
    return {"highway": "path"} | dict(one.split("=") for one in written.split("|"))


@pytest.mark.parametrize(
    "written",
    [
        *(f"highway={one}" for one in ("via_ferrata", "construction", "proposed", "abandoned")),
        *(f"sac_scale={one}alpine_hiking" for one in ("", "demanding_", "difficult_", "hiking;")),
        *(f"trail_visibility={one}" for one in ("bad", "horrible", "no", "good;bad")),
        *(f"{key}=yes" for key in ("abandoned", "disused", "area", "winter_road")),
        *("via_ferrata_scale=1", "climbing=route", "highway=raceway", "highway=trailhead"),
        *("foot=no", "foot=discouraged", "access=no", "access=yes|foot=no"),
        "highway=residential|access=no",
        "highway=primary|tunnel=yes|access=private",
        "name=Fern Trail (Abandoned)",
        "name=Fern Trail (Closed)",
        "name=Gull Dome Climber's Trail",
        "name=East Ledges Descent",
        "name=Gull Dome Approach",
        "name=Ridge Scramble",
        *("name=Route up Gull", "name=Gull Peak Route", "name=Mountaineer's Route"),
        *("name=Mount Gull North Face Route", "name=Fern Ridge Bushwhack"),
        "description=Abandoned trail, not cleared since the storm",
        "description=This trail is now closed by the owner",
        "description=Trail closed to the public",
    ],
)
def test_forbidden_ways_are_left_out(written):
    assert edge_tags(tags(written)) is None


@pytest.mark.parametrize("only", ["abandoned:highway", "disused:highway", "piste:type", "route"])
def test_a_way_needs_a_highway_tag(only):
    assert edge_tags({only: "path"}) is None


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("sac_scale=mountain_hiking", TRAIL),
        ("railway=abandoned|description=Follows an abandoned railway", TRAIL),
        ("description=Trail closed to bikes", TRAIL),
        ("access=no|foot=designated", TRAIL),
        ("access=permit", TRAIL),
        *(("name=Mountaineer Creek Trail", TRAIL), ("name=Fern Creek Route", TRAIL)),
        ("ford=no|informal=no|piste:type=nordic", TRAIL),
        ("sac_scale=demanding_mountain_hiking", EdgeTag.ROUGH),
        ("safety_rope=yes", EdgeTag.ROUGH),
        ("trail_visibility=intermediate", EdgeTag.FAINT),
        ("informal=yes|ford=stepping_stones", EdgeTag.INFORMAL | EdgeTag.FORD),
        ("access:conditional=no @ (Feb-Jul)", EdgeTag.SEASONAL),
        ("access=private", EdgeTag.PRIVATE),
        ("highway=road", BACK),
        ("highway=residential|name=Approach Road", ROAD),
        ("highway=tertiary|maxspeed:conditional=20 @ wet", ROAD),
        ("highway=secondary_link", MAIN),
        ("highway=track", BACK),
        ("highway=service|access=yes", BACK),
        ("highway=unclassified|motor_vehicle=no", BACK),
        ("highway=unclassified|gated=yes", BACK),
        ("highway=unclassified|access=private|foot=yes", BACK),
        ("highway=residential|access=private", BACK | EdgeTag.PRIVATE),
        ("highway=motorway|foot=yes", MAIN | EdgeTag.NOT_WALKED),
        ("highway=tertiary|tunnel=yes", ROAD | EdgeTag.NOT_WALKED),
        ("highway=primary|foot=no", MAIN | EdgeTag.NOT_WALKED | EdgeTag.ROADSIDE),
        ("highway=motorway|foot=no", MAIN | EdgeTag.NOT_WALKED),
    ],
)
def test_what_a_way_is(written, expected):
    assert edge_tags(tags(written)) == expected


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("name=FERN LAKE TRAIL|ref=12", "Fern Lake Trail"),
        ("ref=1013.1", "Trail 1013.1"),
        ("ref=PCT", "PCT"),
        ("ref=FIXME", ""),
        ("highway=track|ref=NF-9030", "NF-9030"),
        ("highway=unclassified|ref=5400", "Road 5400"),
        ("highway=trunk|name=Stevens Pass Highway|ref=US 2;US 97", "US 2"),
        ("highway=motorway|ref=I 90", "I-90"),
        ("highway=primary|ref=OR 58", "Hwy 58"),
        ("highway=secondary|name=Lake Road", "Lake Road"),
        ("name=Fern Trail. Call 206 555 0100", "Fern Trail"),
        ("name=see www.example.org", ""),
    ],
)
def test_names(written, name):
    assert way_name(tags(written), edge_tags(tags(written))) == name


@pytest.mark.parametrize(
    ("written", "kind"),
    [
        ("natural=spring", "spring"),
        ("natural=spring|drinking_water=no", None),
        ("amenity=drinking_water", "tap"),
        ("tourism=camp_site", "camp"),
        ("tourism=camp_site|access=private", None),
        ("tourism=wilderness_hut", "shelter"),
        ("amenity=shelter|shelter_type=lean_to", "shelter"),
        ("amenity=shelter|shelter_type=picnic_shelter", None),
        ("amenity=shelter|public_transport=platform", None),
        ("highway=trailhead|amenity=parking", "trailhead"),
        ("place=hamlet|name=Fern", "settlement"),
        ("place=locality|name=Fern", None),
    ],
)
def test_landmarks(written, kind):
    assert landmark_kind(tags(written)) == kind


def test_what_stops_a_car():
    assert node_tags({"barrier": "gate"}) == node_tags({"barrier": "block"}) == NodeTag.GATE
    assert not node_tags({"barrier": "cattle_grid"})
    assert node_tags({"ford": "yes"}) == NodeTag.FORD
