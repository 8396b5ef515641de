import pytest

from infra.aws.deploy.account import Blocked
from infra.aws.deploy.parameters import check_parameters
from infra.aws.template import template
from trailtext.settings import BadSetting
from trailtext.sources.catalogue import FEEDS, scheduled
from trailtext.sources.served import Served, served


def test_a_deployed_stack_starts_with_the_us_and_the_pct():
    defaults = {
        name.lower(): template()["Parameters"][name]["Default"] for name in ("Regions", "Trails")
    }
    assert Served.model_validate(defaults) == Served.from_environment({})
    assert {feed.trail or feed.region for feed in FEEDS if feed.is_on} == {"us", "pct"}


def test_only_what_is_on_is_refreshed(monkeypatch):
    monkeypatch.setenv("TRAILTEXT_TRAILS", "none")
    assert "trail" not in [feed.key for feed in scheduled()]
    monkeypatch.setenv("TRAILTEXT_TRAILS", "all")
    monkeypatch.setenv("TRAILTEXT_REGIONS", " Canada, world")
    assert served().regions == {"canada", "world"}
    keys = [feed.key for feed in scheduled()]
    assert "trail" in keys
    assert "perimeters" not in keys


@pytest.mark.parametrize(
    ("name", "value"), [("Regions", "us,mexico"), ("Regions", "none"), ("Trails", "pcx")]
)
def test_a_wrong_choice_is_refused_with_the_right_ones(name, value):
    with pytest.raises(BadSetting, match=r"should be all, or some of (us|pct)"):
        Served.from_environment({f"TRAILTEXT_{name.upper()}": value})
    with pytest.raises(Blocked, match=f"{name} cannot be"):
        check_parameters({name: value})
