import pytest

from infra.aws.deploy.capacity import Shares
from tests.infra.aws.test_doctor import examine

pytestmark = pytest.mark.usefixtures("account")


@pytest.mark.parametrize("wanted", [2, 3, 40, 1000])
def test_no_quota_is_oversold(wanted):
    for quota in range(10, 1200):
        shares = Shares.within(quota, wanted)
        beside = 1 + 2  # refresh_feeds and the watches
        assert shares.reserved or shares.texts * (1 + shares.tools) + beside < quota
        assert not shares.reserved or quota - shares.reserved >= 100
        assert 2 <= shares.texts <= wanted


def test_a_new_account_is_sized_down_and_back_up_once_its_quota_is_raised(deploy, account):
    account.concurrency = 10
    assert "2 texts at once, with 2 tools each" in deploy().out
    assert Shares.of(account.stack_parameters) == Shares(texts=2, tools=2, reserved=0)
    assert examine() == {"Concurrency": "warn"}

    account.concurrency = 1000
    assert examine() == {"Concurrency": "warn"}
    deploy(number=None)
    assert Shares.of(account.stack_parameters) == Shares(texts=3, tools=11, reserved=100)
    assert examine() == {}


def test_the_operators_own_fan_out_is_used_and_the_doctor_finds_it_too_wide(deploy, account):
    account.concurrency = 10
    deploy("--set", "ToolsAtOnce=10")

    assert examine() == {"Concurrency": "fail"}
