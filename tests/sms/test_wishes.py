"""Opt-outs and erasures in plain words. The texts are model-written."""

import pytest

from tests.sms.helpers import INREACH, saying
from trailtext.sms.inbound.keywords import Keyword, keyword_of

MEANINGS = {
    Keyword.STOP: """
        Stop. Thank you | stop sending me messages | dont text me anymore | STOP STOP STOP
        Please don’t text me again. | ok stop thx | can you please stop? | stop it | stop texting
        Could you stop texting me? | pls stop txting me | no more texts please | stop all messages
        I don't want these messages anymore | I no longer wish to receive texts from you
        take me off this list | remove me from your list | I'd like to unsubscribe | opt me out
        cancel my subscription | wrong number, stop | I finished my hike, STOP | leave me alone
        stop texting me im in Portland now | Stop texting me, jerk | never text this number again
        im home now so you can stop texting me | do not contact me | Unsubscribe. Thanks!
        stop texting me and delete my data | Thanks for the fire updates! No more texts. 🙏
        STOP!!! I didn't sign up for this | Stop. Who is this? | stop, no longer needed
        stop sending these | I want these texts to stop | stop all alerts and texts immediately
        Stop! No more! | Thanks, but please stop texting me | I want to stop receiving these
        no me envíes más mensajes | Alto, gracias | arrêtez de m'envoyer des SMS | Stopp bitte
    """,
    Keyword.FORGET: """
        delete my data | Please erase all of my personal information. | forget me, thanks
        can you delete everything you have on me? | I want my data deleted | borra mis datos
    """,
    Keyword.DELETE_ROUTE: """
        delete my route | DELETE ROUTE | please erase my uploaded route | forget my route thanks
        remove my saved route | can you delete the gpx I uploaded? | trip is over, delete my route
        borra mi ruta
    """,
    Keyword.PRIVACY: """
        forget everything | how do I delete my data? | how do i unsubscribe | clear my history
        delete my location | remove my route | delete my route? | how do I stop these texts?
        stop tracking me | privacy
    """,
    None: """
        should I stop here | should i just stop | stop watching fires | stop the alerts
        dont text me unless a fire starts | dont text me anymore unless it is close | stop here?
        don't text me tonight | stop texting me the weather | stop texting me about fires
        stop sending me maps | don't stop texting me | why did you stop texting me? | can I stop?
        you dont text me anymore | I want to stop | I need to stop texting | i quit | stop now?
        Stop, I meant mile 2400 | next stop, home | cancel that | where is the next bus stop
        stop texting me until Friday | no more texts, just maps | stop texting me. any fires?
        tell my mom to please stop texting me | stop texting me so much | no thanks | the end
        Reply STOP to opt out | stop texting me, I broke my leg | STOP. Help, I'm lost
        (1/2) stop texting me | forget it | forget the map | dont forget me | end of my route
        don't delete my route | delete my route watch | remove my route from the map | I'm done
        is my route clear? | did you delete my data? | delete my data if I stop replying
        no more texts after 9pm | bleeding won't stop | Stop. No more water
        get me off this | tired, stop | Stop. Stevens Pass | Stop, I dont want the weather
        forget my route, I'm on the PCT now | remove the trail | delete watch 2 | thanks, stop 2
    """,
}


@pytest.mark.parametrize("keyword", MEANINGS)
def test_plain_words_mean_a_keyword_only_when_they_can_mean_nothing_else(keyword):
    texts = [
        one.strip() for line in MEANINGS[keyword].strip().splitlines() for one in line.split("|")
    ]
    assert {text: keyword_of(text) for text in texts} == dict.fromkeys(texts, keyword)


def test_a_plain_opt_out_ends_watches_and_a_plain_erasure_still_works_after_it(demo):
    demo.text("watch Washington")
    assert "opted out" in demo.text("Stop. Thank you" + INREACH).replies[0]
    assert demo.text("please delete my data").replies == []
    assert demo.bucket.keys("conversations/") == []
    demo.text("START")
    assert "no watches" in demo.text("watches").replies[0]


def test_an_emergency_beside_an_opt_out_is_answered_and_opts_nobody_out(demo):
    assert "Emergency?" in demo.text("stop texting me, I broke my leg").replies[0]
    assert demo.text("thanks").replies


def test_the_keywords_are_named_with_no_model_or_after_its_answer(sms_stack):
    model = saying("Push on.")
    stack = sms_stack(model)
    for text in ("forget everything", "HELP"):
        assert "FORGET" in stack.text(text).replies[0]
    assert model.requests == []
    answer, keywords = stack.text("any advice? and delete my data").replies
    assert ("Push on" in answer, "FORGET" in keywords) == (True, True)
