from datetime import date, timedelta

import pytest

from infra.aws.notices import NoticeBoard
from infra.local.scenes.demo import demo_scene
from infra.local.stack import LocalStack
from layers_store.packing import unpack
from layers_store.store import LayerStore
from tests.brains.rules.conftest import Chat
from trailtext.errors import Invalid
from trailtext.sources import notices
from trailtext.storage import AWS_ERRORS

LAST_DAY = date(2026, 8, 15)
CLOSED = "Closed: PCT mi 2447-2450"


@pytest.fixture(scope="module")
def stack():
    with LocalStack(demo_scene()) as running:
        yield running


@pytest.fixture
def board(stack):
    yield NoticeBoard(stack.table, stack.bucket, stack.scene.now)
    stack.set_now(stack.scene.now)
    stack.bucket.delete(notices.KEY)
    notices._held.clear()


def post(board, place="PCT miles 2447-2450", radius=None, **given):
    given = {"title": "Slide Closure", "source": "Skykomish RD", "last_day": LAST_DAY} | given
    return board.add(board.ground_at(place, radius), **given)


def closures(stack, location="PCT mile 2445"):
    (step,) = stack.call(("hazards_near", {"location": location, "radiusMiles": 5}))
    return step.result.closures


def test_it_is_in_answers_and_maps_as_the_operators(stack, board):
    post(board)
    chat = Chat(stack)
    assert f"{CLOSED}, 2mi ahead (operator's notice" in chat.say("mile 2445 nobo anything ahead")
    asked = Chat(stack).say("is PCT mile 2448 closed?")
    assert "(operator's notice, per Skykomish RD, to Aug 15, may be extended)" in asked
    assert "Mapped way out: back " in chat.say("which way out")
    (step,) = stack.call(
        ("retrieve_closure_layer", {"location": "PCT mile 2448", "radiusMiles": 2})
    )
    store = LayerStore(stack.table, stack.bucket, stack.conversation_id(), timedelta(days=1))
    assert step.result.feature_count == 1
    drawn = unpack(store.packed_geometry(store.layer(step.result.layer_id))).properties
    assert drawn == [{"name": "Slide Closure (operator's notice)"}]


def test_it_is_told_where_no_feed_has_closures_and_covers_nothing_else(stack, board):
    post(board, "40.0,-121.3", radius=3)
    (step,) = stack.call(("hazards_near", {"location": "40.0,-121.3"}))
    (closure,) = step.outcome.result["closures"]
    assert (closure["distanceMiles"], closure["noticeSource"]) == (0, "Skykomish RD")
    assert "closures" in step.outcome.result["notCovered"]
    reply = Chat(stack).say("any closures at 40.0,-121.3?")
    assert "Other closures there would not be listed." in reply
    assert "no data on closures" not in reply
    assert "Trail status unknown" in Chat(stack).say("any closures at 38.0,-120.0?")


def test_a_watch_that_was_set_before_it_tells_it_once(stack, board):
    stack.text("text me if a fire starts within 5 miles of PCT mile 2445", "+12065550777")
    post(board)
    told = []
    for hours in (1, 2):
        stack.set_now(stack.scene.now + timedelta(hours=hours))
        told.append(" ".join(one.text for one in stack.run_schedules() if one.text))
    assert CLOSED in told[0]
    assert "operator's notice" in told[0]
    assert not told[1]


def test_it_lasts_through_its_last_day_or_until_it_is_ended(stack, board):
    first, second = post(board), post(board, "PCT miles 2441-2442", last_day=date(2026, 9, 1))
    for hours, count in ((32, 2), (35, 1)):  # 11 pm on its last day, and 2 am
        stack.set_now(stack.scene.now + timedelta(hours=hours))
        assert len(closures(stack)) == count
    board.end(second.number)
    assert closures(stack) == []
    assert board.standing() == [first]
    assert post(board).number == 3


@pytest.mark.parametrize(
    ("given", "why"),
    [
        ({"place": "PCT mile 2447"}, "is one spot"),
        ({"place": "47.7 121.1", "radius": 2}, "Say exactly which place"),
        ({"last_day": date(2026, 8, 12)}, "has passed"),
        ({"last_day": date(2036, 8, 15)}, "over a year away"),
        ({"title": "Trail is safe"}, "plain name"),
        ({"source": " "}, "1 to 40 characters"),
    ],
)
def test_a_doubtful_one_is_refused(board, given, why):
    with pytest.raises(Invalid, match=why):
        post(board, **given)
    assert board.standing() == []


def test_of_two_changes_at_once_neither_is_lost_in_silence(stack, board):
    def overtaken(read):
        post(board)
        return read

    for count in (1, 2):
        with pytest.raises(AWS_ERRORS):
            notices.change_notices(stack.bucket, overtaken)
        assert len(board.standing()) == count


def test_if_they_cannot_be_read_closures_are_unavailable(stack, board):
    stack.bucket.put(notices.KEY, b"{")
    (step,) = stack.call(("hazards_near", {"location": "PCT mile 2445"}))
    assert step.outcome.result["unavailable"] == ["closures"]
    assert step.result.fires
    with pytest.raises(Invalid, match="damaged"):
        board.standing()
