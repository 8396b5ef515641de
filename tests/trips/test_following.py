import json
from pathlib import Path

import pytest

from tests.infra.cli.conftest import trailtext  # noqa: F401

pytestmark = pytest.mark.long

HIKER, MOM, DAD = "+12065550123", "+12065550142", "+12065550177"


def played(trailtext, name, source="--demo"):  # noqa: F811
    """For each step, all that each number was sent."""
    code, out, _ = trailtext("play", source, "--json", Path(__file__).with_name(f"{name}.jsonl"))
    assert code == 0
    steps = [json.loads(line)["sent"] for line in out.splitlines()]
    return [
        {
            to: " ".join(one["text"] or "" for one in sent if one["to"] == to)
            for to in {one["to"] for one in sent}
        }
        for sent in steps
    ]


def test_following_an_alert_to_both_and_revoking(trailtext):  # noqa: F811
    _, _, joined, in_spanish, _, _, asked, revoked, waited, stopped, listed = played(
        trailtext, "following"
    )
    assert "You now follow Ana" in joined[MOM]
    assert "0142 now follows you" in joined[HIKER]
    assert "Ya sigues a Ana" in in_spanish[DAD]
    assert "Ana war vor unter 1min bei PCT mi 2451" in asked[MOM]  # not where her mother is
    assert asked.keys() == {MOM}
    assert "ya no comparte" in revoked[DAD]
    assert waited.keys() == {HIKER, MOM}
    assert "Dogwood Fire 2.5mi W of PCT mi 2451" in waited[HIKER]
    assert "Brand Dogwood 2.5mi W von PCT mi 2451" in waited[MOM]  # as she last asked
    assert "0142 no longer follows you" in stopped[HIKER]
    assert "Nobody follows you" in listed[HIKER]


def test_sharing_moves_by_pair_and_the_first_phone_can_end_it(trailtext):  # noqa: F811
    *_, paired, first, paired_again, second, ended, after = played(trailtext, "sharing_across_pair")
    assert all("check-in has moved" in "".join(one.values()) for one in (paired, paired_again))
    assert "47.4400, -121.4000" in first[MOM]
    assert "47.4500, -121.3900" in second[MOM]
    assert "ended their check-in" in ended[MOM]
    assert "no longer shares" in ended[MOM]
    assert "You follow nobody" in after[MOM]
