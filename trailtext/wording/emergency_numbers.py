"""The number to call for an ambulance or a rescue from a mobile phone. Model-written."""

USUAL = "911"  # what every template says, and `Voice` turns into the reader's
ON_MOST_PHONES = "112"  # where we know of none, since mobile networks are meant to put it through

_COUNTRIES = {
    "911": "US CA MX AR BZ BS CR DO EC HN JO PA PH PY SV UY VE FJ",
    "112": "AD AL AT AX AZ BE BG CH CY CZ DE DK EE ES FI FO FR GE GF GI GL GP GR HR HU ID IE IN IS "
    "IT KG KZ LI LT LU LV MC MD ME MK MQ MT NG NL NO PL PT RE RO RU RW SE SI SJ SK SM TR TZ UA ZA",
    "999": "GB GG IM JE BD HK KE MY UG",
    "000": "AU",
    "111": "NZ",
    "119": "JP KR TW",
    "120": "CN",
    "123": "CO EG",
    "131": "CL",
    "116": "PE",
    "192": "BR",
    "194": "RS",
    "124": "BA",
    "101": "IL",
    "102": "NP",
    "115": "VN",
    "150": "MA",
    "995": "SG",
    "1669": "TH",
}
NUMBERS = {code: number for number, codes in _COUNTRIES.items() for code in codes.split()}


def emergency_number(country: str | None) -> str:
    return NUMBERS.get(country, ON_MOST_PHONES) if country else USUAL
