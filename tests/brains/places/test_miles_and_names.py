"""Model-written texts whose mile or name is easy to get wrong, on a scene of the whole trail."""

import pytest

from infra.local.scenes.scene import load_scene
from infra.local.stack import LocalStack
from tests.locate.made import write_scene

DEVICE = " inreachlink.com/gAb-12_cD  (47.4000, -121.4000)"


@pytest.fixture(scope="module")
def stack(served, tmp_path_factory):
    scene = load_scene(write_scene(tmp_path_factory.mktemp("places")))
    with LocalStack(scene, served[1]) as stack:
        yield stack


@pytest.mark.parametrize("called", [None, "PCT mile 260"])
@pytest.mark.parametrize(
    "texts",
    [
        [f"sobo mm 260 fires{DEVICE}"],
        [f"sb mm 260 fires{DEVICE}"],
        [f"southbound at mile 260, any fires ahead{DEVICE}"],
        [f"where am i{DEVICE}", "sobo mm 260 fires"],
        [f"im sobo{DEVICE}", "fires at mile 260"],
    ],
)
def test_a_southbounders_mile_counts_from_where_they_are(chat, searching, texts, called):
    for text in texts[:-1]:
        chat.say(text)
    said = chat.say(texts[-1], searching(called), pictures_arrive=False)
    assert "260 from Canada, so marker 2395.8" in said
    assert "mi 260" not in said


def test_so_does_a_southbounders_stretch(chat):
    said = chat.say(f"sobo, fires on miles 230-260?{DEVICE}", pictures_arrive=False)
    assert "Assuming 230-260 from Canada, so marker 2425.8-2395.8" in said


@pytest.mark.parametrize("called", [None, "PCT mile 239", "mm 239"])
def test_a_device_beats_a_mile_that_is_far_from_it(chat, searching, called):
    said = chat.say(f"nobo mm 239 fires{DEVICE}", searching(called), pictures_arrive=False)
    assert "not PCT mile 239, so I used its position" in said
    assert "Birch Fire" in said
    assert "mi 239" not in said.replace("mi 2396", "")


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (
            [f"nobo 2410 whats ahead{DEVICE}"],
            "Your device is at PCT mile 2396, not PCT mile 2410.",
        ),
        ([f"mm 239 fires{DEVICE}"], "Your device is at PCT mile 2396, not PCT mile 239."),
        (["nobo mm 2396", "nobo mm 239"], "your last position was PCT mile 2396, far from"),
    ],
)
def test_any_other_conflict_is_pointed_out(chat, texts, expected):
    assert expected in [chat.say(text, pictures_arrive=False) for text in texts][-1]


def test_a_doubtful_mile_stays_doubtful_until_it_is_sent_again(chat):
    doubt = "Your mile, PCT mi 239, was far from your last."
    texts = ["nobo mm 2396", "nobo mm 239", "fires near me?", "nobo mm 239"]
    assert [doubt in chat.say(one, pictures_arrive=False) for one in texts][2:] == [True, False]


@pytest.mark.parametrize("text", ["nobo mm 2397 fires", "fires at mile 2440"])
def test_a_mile_that_fits_the_device_needs_no_remark(chat, text):
    assert "device" not in chat.say(text + DEVICE, pictures_arrive=False)


@pytest.mark.parametrize("called", [None, "Stevens", "Stevens, PA", "40.22, -76.16"])
def test_a_short_name_is_the_pass_nearby(chat, searching, called):
    said = chat.say(f"fires near Stevens{DEVICE}", searching(called), pictures_arrive=False)
    assert "Assuming Stevens Pass, WA" in said
    assert not any(words in said for words in ("PA", "40.22"))


@pytest.mark.parametrize("called", [None, "shelter cove", "Shelter Cove, CA", "40.03, -124.07"])
def test_a_far_guess_comes_with_a_question(chat, searching, called):
    chat.say("im at mile 1900 nobo")
    said = chat.say("fires near shelter cove", searching(called), pictures_arrive=False)
    assert "Shelter Cove, CA is far from you. Did you mean somewhere else?" in said


@pytest.mark.parametrize("called", [None, "Stevens, PA", "40.22, -76.16"])
def test_with_no_position_claude_cannot_pick_the_far_namesake(chat, searching, called):
    assert chat.say("fires near Stevens", searching(called)).startswith("Which Stevens")


def test_miles_stop_at_the_end_of_the_trail(chat):
    said = chat.say("nobo 2640 anything ahead")
    assert "PCT mi 2640-2655.8" in said
    assert "2656" not in said
