"""What is taken as a wish about sharing, and as a question about a hiker. All model-written."""

import pytest

from trailtext.brains.following.questions import question_in
from trailtext.sms.inbound.keywords import keyword_of
from trailtext.sms.sharing.wishes import Action, mentions_sharing, sharing_wish_in
from trailtext.text.reading import read_text

WISHES = {
    Action.SHARE: "SHARE|can you share my location with my mom?|let mom and dad follow me"
    "|how can my wife track me?|compartir mi ubicación|partager ma position|Standort teilen"
    "|send my location to my mom|share as Ana Maria|Standort teilen als Jörg",
    Action.FOLLOW: "FOLLOW 2ABCDEFG|follow 2abc defg|2ABCDEFG|my daughter gave me the code 2ABCDEFG"
    "|seguir 2ABCDEFG|je veux suivre 2ABCDEFG|folgen 2ABCDEFG|FOLLOW SABC7EFG",
    Action.UNSHARE: "UNSHARE|unshare 0142|I'm home, stop sharing my location. thanks"
    "|deja de compartir mi ubicación|arrête de partager ma position|Standort nicht mehr teilen"
    "|stop following me|off trail today. UNSHARE|block 0142|ya no quiero compartir mi ubicación",
    Action.UNFOLLOW: "unfollow|stop following her|dejar de seguir|ne plus la suivre"
    "|nicht mehr folgen",
    Action.LIST: "who is following me?|followers|¿quién me sigue?|qui me suit ?|wer folgt mir?"
    "|stop sharing with mom|how do I stop sharing?|if I get to town, stop sharing",
    Action.EXPLAIN: "FOLLOW|I want to follow my daughter",
}


@pytest.mark.parametrize("action", WISHES)
def test_a_wish_is_heard_and_is_no_other_keyword(action):
    texts = WISHES[action].split("|")
    heard = {text: (sharing_wish_in(text).action, keyword_of(text)) for text in texts}
    assert heard == dict.fromkeys(texts, (action, None))


@pytest.mark.parametrize(
    "text",
    [
        "follow the PCT north?",
        "follow 25 miles",
        "can we share a campsite",
        "share the weather",
        "a bear is following me",
        "SHARE. I broke my leg",
    ],
)
def test_the_same_words_may_mean_something_else(text):
    assert sharing_wish_in(text) is None


def test_what_is_only_mentioned_is_not_obeyed():
    assert not sharing_wish_in("don't stop sharing")
    assert mentions_sharing("don't stop sharing")


def test_a_wish_keeps_its_name_number_language_and_the_rest_of_its_text():
    wish = sharing_wish_in("47.4280, -121.4135 nobo. Compartir mi ubicación como José")
    assert (wish.name, wish.language, wish.rest) == ("José", "es", "47.4280, -121.4135 nobo.")
    assert sharing_wish_in("SHARE Ana").name == "Ana"
    assert sharing_wish_in("UNSHARE +1 206 555 0142").label == "0142"


def asked(text, names=("0123",), *, is_theirs=False):
    return question_in(read_text(text), names, is_theirs)


@pytest.mark.parametrize(
    "text",
    [
        "where is she?",
        "WHERE",
        "is he near the fire?",
        "where's Sarah",
        "I saw a fire on the news, is my son ok?",
        "is she at Stevens Pass yet?",
        "is she near the fire at Stevens Pass?",
        "I saw a fire on the news near Leavenworth, is my daughter close to it?",
        "est-ce qu'elle va bien ?",
        "when did she last text?",
        "¿dónde está él?",
        "¿está cerca del incendio?",
        "est-il près du feu ?",
        "wie geht es meiner Tochter?",
    ],
)
def test_a_question_about_the_hiker(text):
    assert asked(text)


@pytest.mark.parametrize(
    "text",
    [
        "fires near me",
        "where am I",
        "I see smoke, is there a fire?",
        "weather at Stevens Pass",
        "she is at mile 2450, any fires?",
        "my son is at Stevens Pass, is he near the fire?",
        "y a-t-il des feux près de Leavenworth",
        "gibt es Feuer bei mir?",
        "tell her I love her",
        "thanks",
    ],
)
def test_a_followers_own_question(text):
    assert asked(text, is_theirs=True) is None


def test_a_question_with_no_place_is_the_hikers_only_if_the_sender_has_none():
    assert asked("weather tomorrow?", is_theirs=True)
    assert asked("weather tomorrow?") is None


def test_a_hikers_name_is_not_taken_for_a_place_nor_a_place_for_it():
    assert asked("is Hope near the fire?", ["Ana", "Hope"]).name == "Hope"
    assert asked("what about ana", ["Ana", "Hope"]).name == "Ana"
    assert asked("fires near Hope Lake", ["Ana", "Hope"]) is None
