import pytest

from trailtext.sms.numbers import in_us_or_canada


@pytest.mark.parametrize("number", ["+12065550123", "+16045550123", "+19075550123", "+19995550123"])
def test_the_us_canada_and_area_codes_not_yet_known(number):
    assert in_us_or_canada(number)


@pytest.mark.parametrize("number", ["+18765550100", "+17875550100", "+16715550100", "+9991234567"])
def test_the_rest_of_plus_one_and_other_countries(number):
    assert not in_us_or_canada(number)
