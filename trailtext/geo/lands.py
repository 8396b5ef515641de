"""Countries and their parts, as people write them after a place's name: "BC", "Scotland"."""

from functools import cache
from typing import NamedTuple

from trailtext.geo.countries import CANADA, US, country_names
from trailtext.geo.states import state_code

# fmt: off
PROVINCE_NAMES = {
    "AB": "Alberta", "BC": "British Columbia", "MB": "Manitoba", "NB": "New Brunswick",
    "NL": "Newfoundland and Labrador", "NS": "Nova Scotia", "NT": "Northwest Territories",
    "NU": "Nunavut", "ON": "Ontario", "PE": "Prince Edward Island", "QC": "Quebec",
    "SK": "Saskatchewan", "YT": "Yukon",
}
_OTHER_PROVINCE_NAMES = {
    "b c": "BC", "colombie britannique": "BC", "alta": "AB", "ont": "ON", "newfoundland": "NL",
    "labrador": "NL", "nfld": "NL", "nwt": "NT", "pei": "PE", "sask": "SK", "yukon territory": "YT",
}
_PARTS = {
    "GB": ("England", "Scotland", "Wales", "Northern Ireland"),
    "AU": ("New South Wales", "Queensland", "South Australia", "Tasmania", "Western Australia",
           "Northern Territory", "Victoria"),
}
_SHORT_PARTS = {"nsw": "new south wales", "qld": "queensland", "tas": "tasmania", "vic": "victoria"}
_OTHER_COUNTRY_NAMES = {
    "united kingdom": "GB", "britain": "GB", "great britain": "GB", "nz": "NZ", "aus": "AU",
    "czechia": "CZ", "holland": "NL", "korea": "KR", "bosnia": "BA", "turkiye": "TR",
    "deutschland": "DE", "osterreich": "AT", "schweiz": "CH", "suisse": "CH", "espana": "ES",
    "italia": "IT", "norge": "NO", "sverige": "SE", "kanada": "CA", "frankreich": "FR",
    "italien": "IT", "francia": "FR", "espagne": "ES", "spanien": "ES", "italie": "IT",
}
# fmt: on


class Land(NamedTuple):
    """Anywhere but the US."""

    country: str  # its ISO code
    part: str | None = None  # in full: "British Columbia"

    @property
    def name(self) -> str:
        return self.part or country_names().get(self.country, self.country)


def land_named(words: str) -> Land | None:
    """Given in lower case, with no marks. A US state keeps its name, as Georgia does."""
    return None if state_code(words) else _lands().get(words.removeprefix("the "))


def province_code(name: str | None) -> str | None:
    return next((code for code, its in PROVINCE_NAMES.items() if its == name), None)


@cache
def _lands() -> dict[str, Land]:
    countries = {name.lower(): code for code, name in country_names().items() if code != US}
    provinces = {
        spelling.lower(): code for code, name in PROVINCE_NAMES.items() for spelling in (code, name)
    }
    parts = {name.lower(): Land(code, name) for code, names in _PARTS.items() for name in names}
    return {
        **{name: Land(code) for name, code in (countries | _OTHER_COUNTRY_NAMES).items()},
        **{
            name: Land(CANADA, PROVINCE_NAMES[code])
            for name, code in (provinces | _OTHER_PROVINCE_NAMES).items()
        },
        **parts,
        **{short: parts[name] for short, name in _SHORT_PARTS.items()},
    }
