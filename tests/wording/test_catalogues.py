from string import Formatter

import pytest

from scripts.catalogues import TRANSLATED, templates
from trailtext.wording.voice import catalogue

TEMPLATES = templates()


def blanks(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


@pytest.mark.parametrize("language", TRANSLATED)
def test_every_sentence_is_translated_and_no_other(language):
    assert catalogue(language).keys() == TEMPLATES.keys(), "Run `make catalogues`, and translate."


@pytest.mark.parametrize("language", TRANSLATED)
def test_a_translation_keeps_every_blank_and_keyword(language):
    for template, words in catalogue(language).items():
        assert blanks(words) == blanks(template), template
        for keyword in (
            "SOS",
            "911",
            "STOP",
            "START",
            "MORE",
            "UNWATCH",
            "PAIR",
            "FORGET",
            "ROUTE",
        ):
            assert keyword in words or keyword not in template, template


@pytest.mark.parametrize("language", TRANSLATED)
def test_lists_that_are_read_by_position_keep_their_length(language):
    words = catalogue(language)
    assert len(set(words["NESW"])) == 4
    lists = [one for one in TEMPLATES if one.startswith(("Monday Tue", "Mon Tue", "Jan Feb"))]
    assert [len(words[one].split()) for one in lists] == [7, 7, 12]
