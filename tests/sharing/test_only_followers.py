"""A position is never sent to a number that is not following at that moment.

People act at random on the whole stack. Who follows is kept here, apart from the service's own
records, and every message is judged as the carrier takes it. SHARING_SEEDS runs more walks.
"""

import os
import re
from collections import Counter
from datetime import timedelta
from itertools import count
from random import Random

import pytest

from infra.local.server import HttpResponse
from tests.sharing.people import SPOT, code_in, fetch, said

pytestmark = pytest.mark.long

SEEDS = range(int(os.environ.get("SHARING_SEEDS", "1")))
# Nobody but the hiker ever names a place, so any of these comes of their position.
OF_THE_HIKER = re.compile(r"47\.\d|PCT mi|Alder|Birch|Dogwood|Red Flag|Snoqualmie|/[fm]/")
ENDINGS = [
    *(("hiker", word) for word in ("UNSHARE", "UNSHARE {label}", "STOP", "FORGET")),
    *(("follower", word) for word in ("UNSHARE", "unfollow", "STOP", "FORGET")),
    ("clock", ""),
]
TRIPS = 3
QUESTIONS = ["where is she? no map", "is she near the fire? no map", "weather there?"]
PROBES = ["MORE", "where is she?", "and tomorrow?", "zoom in", "map", "fires near me", "PAIR"]


class Walk:
    def __init__(self, stack, seed):
        self.stack, self.random = stack, Random(seed)
        self.numbers = (f"+1206555{at}" for at in count(1000))
        self.hikers, self.following, self.leaks, self.seen = set(), set(), [], Counter()
        self.meanwhile = None  # happens when the next message to a follower has gone
        self.is_carrier_failing = False
        stack.aws.intercept = self._watch_the_carrier

    def trip(self, side, word):
        hiker, follower = next(self.numbers), next(self.numbers)
        self.hikers.add(hiker)
        text, choose = self.stack.text, self.random.choice
        code = code_in(text(f"I am at {SPOT} nobo. SHARE", hiker))
        self.following.add(follower)
        text(f"FOLLOW {code}", follower)
        enders = [hiker]
        if side == "clock" or self.random.random() < 0.4:
            self.hikers.add(inreach := next(self.numbers))
            tail = f" inreachlink.com/gAb ({SPOT})"
            text(f"PAIR {code_in(text('PAIR', hiker))}{tail}", inreach)
            enders += [] if "{label}" in word else [inreach]

        def end():
            if side == "clock":
                self.stack.set_now(self.stack.table.clock() + timedelta(hours=24))
            else:
                by = follower if side == "follower" else choose(enders)
                text(word.format(label=follower[-4:]), by)
            self.following.discard(follower)

        asked = text(choose([*QUESTIONS, "where is she?"]), follower)
        pages = re.findall(r"http\S+/f/\w+", said(asked))
        assert [fetch(page).status_code for page in pages] == [200]
        is_own_turn = side == "follower" and word not in ("STOP", "FORGET", "UNSHARE")
        if is_own_turn or self.random.random() < 0.3:
            end()
        else:
            self.meanwhile, self.is_carrier_failing = end, choose([True, False])
            if self.random.random() < 0.3:
                self.stack.run_schedules()  # whose alert tells of the fires that are there
            else:
                text(choose([*QUESTIONS, "MORE"]), follower)
        assert follower not in self.following
        self._probe(follower, pages)

    def _probe(self, follower, pages):
        text = self.stack.text
        assert {fetch(one + end).status_code for one in pages for end in ("", ".jpg")} == {404}
        text("START", follower)
        for probe in ["MORE", *self.random.sample(PROBES[1:], 2)]:
            answer = text(probe, follower)
            if probe == "PAIR":
                text(f"PAIR {code_in(answer)}", other := next(self.numbers))
                text(self.random.choice(PROBES[:-1]), other)
        if self.random.random() < 0.3:
            self.stack.run_schedules()

    def _watch_the_carrier(self, call, proceed):
        if call.service != "sms-voice":
            return proceed()
        already = len(self.stack.carrier.sent)
        response = proceed()
        for one in self.stack.carrier.sent[already:]:
            if one.to not in self.hikers and (
                one.image or OF_THE_HIKER.search(_unquoted(one.text))
            ):
                self.seen["positions"] += 1
                self.leaks += [] if one.to in self.following else [one]
            if one.to in self.following and self.meanwhile:
                happen, self.meanwhile = self.meanwhile, None
                self.seen["overtaken"] += 1
                happen()
                if self.is_carrier_failing:  # so the reply is tried again from the outbox
                    return HttpResponse.json({"__type": "InternalServerException"}, 500)
        return response


def _unquoted(text):
    """Without the examples that the service offers."""
    return re.sub(r'"[^"]*"', "", text)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_position_goes_only_to_a_follower(demo, seed):
    walk = Walk(demo, seed)
    for side, word in walk.random.sample(ENDINGS, TRIPS):
        walk.trip(side, word)
    assert walk.leaks == []
    assert walk.seen["positions"] >= TRIPS
    assert walk.seen["overtaken"] or seed, "the walk that always runs must end one mid-reply"
