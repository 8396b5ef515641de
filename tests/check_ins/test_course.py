from datetime import timedelta

import pytest

from tests.check_ins.made import DAD, DAILY, DUE, HIKER, MUM, NOW, after, check_in, last_seen
from trailtext.check_ins import course
from trailtext.state.check_ins import CheckInStore
from trailtext.state.outbox import Reply

BOTH = [MUM, DAD]


def owed(one):
    return [f"{notice.kind} {notice.to.conversation_id}" for notice in one.notices]


def all_sent(one):
    for notice in one.notices:
        one = course.after_sending(one, notice, Reply())
    return one


def missed(*given, **named):
    return all_sent(course.as_of(check_in(*given, **named), after(1), BOTH))


def test_the_hiker_is_reminded_when_it_is_due_and_the_followers_told_once_an_hour_later():
    one, told = check_in(), {}
    for minutes in (-1, 0, 59, 60, 70, 24 * 60):
        now = DUE + timedelta(minutes=minutes)
        has_work, one = one.has_work(now), course.as_of(one, now, BOTH)
        assert has_work == bool(one.notices)
        told[minutes], one = owed(one), all_sent(one)
    assert {minutes: kinds for minutes, kinds in told.items() if kinds} == {
        0: ["reminder hiker"],
        60: ["overdue mum", "overdue dad"],
    }


@pytest.mark.parametrize(("hours", "counts"), [(-2.01, False), (-2, True), (0.99, True)])
def test_an_ok_counts_from_two_hours_before(hours, counts):
    one = course.after_ok(check_in(), "text", after(hours))
    assert ("overdue mum" not in owed(course.as_of(one, after(1), BOTH))) is counts


def test_an_ok_takes_back_a_notice_that_has_not_gone_and_is_passed_on_once():
    one = course.after_ok(course.as_of(check_in(), after(1), BOTH), "text", after(1))
    assert owed(one) == ["late_ok mum", "late_ok dad"]
    for text_id in ("text", "another"):
        assert owed(course.after_ok(all_sent(one), text_id, after(2))) == []


def test_an_ok_that_was_held_up_counts_by_when_it_was_sent():
    assert course.after_ok(missed(), "text", after(-0.5)).missed is None
    assert course.after_ok(missed(), "text", after(-3)).missed


def test_a_late_ok_does_not_stand_for_the_next_day_unless_that_is_open():
    assert course.after_ok(missed(DAILY), "text", after(14)).terms.due_at == after(24)
    assert course.after_ok(missed(DAILY), "text", after(23)).terms.due_at == after(48)


def test_days_that_the_schedule_slept_through_are_told_once():
    one = course.as_of(check_in(DAILY), after(30), [MUM])
    assert (owed(one), one.terms.due_at) == (["reminder hiker", "overdue mum"], after(48))


def test_a_new_check_in_does_not_leave_the_followers_waiting_for_the_missed_one():
    one = course.started(missed(), course.next_terms(DAILY, DUE), HIKER, last_seen())
    assert owed(course.after_ok(one, "text", after(3))) == ["late_ok mum", "late_ok dad"]


def test_one_that_is_ended_keeps_nothing_of_the_hiker():
    one = course.ended(course.as_of(check_in(), after(1), BOTH), after(1), BOTH)
    assert owed(one) == ["ended mum", "ended dad"]
    assert not any(word in one.model_dump_json() for word in ("47.428", "sealed-hiker"))
    assert course.ended(one, after(2), BOTH) == one
    assert all_sent(one).kept_until is None


def test_a_follower_who_is_shut_out_or_leaves_hears_no_more():
    one = course.without(course.shut_out(missed(), after(2), [MUM]), {"dad"})
    assert owed(course.after_ok(one, "text", after(3))) == ["ended mum"]


def test_with_no_follower_left_the_hiker_is_told_in_place_of_a_reminder():
    one = course.as_of(check_in(), DUE, [])
    assert (owed(one), one.terms) == (["no_follower hiker"], None)


def test_a_pooled_number_is_trusted_until_its_daily_check_in_has_been_told_of():
    seen = last_seen(pooled=True).model_copy(update={"vouched_at": after(-2)})
    one = course.seen(course.after_ok(check_in(DAILY, pooled=True), "text", after(-2)), seen)
    assert one.last_seen.trusted_until == after(27)
    one = all_sent(course.as_of(one, after(25), BOTH))
    lapsed = course.as_of(one, after(48), [])
    assert (owed(lapsed), lapsed.terms) == ([], None)
    assert owed(course.after_ok(lapsed, "late", after(49))) == ["late_ok mum", "late_ok dad"]


def test_the_next_holder_of_a_pooled_number_moves_nothing():
    one = missed(pooled=True)
    stranger = last_seen(pooled=True, began_at=NOW + timedelta(days=2))
    assert course.seen(one, stranger) == one
    assert course.started(one, DAILY, HIKER, stranger).missed is None


def test_an_ok_that_comes_while_the_schedule_is_deciding_wins(table, clock):
    store, clock.now = CheckInStore(table), after(1)
    store.change("hiker", lambda _: check_in())

    def overtaken(one):
        store.change("hiker", lambda stored: course.after_ok(stored, "text", after(1)))
        return course.as_of(one, after(1), BOTH)

    assert owed(store.change("hiker", overtaken)) == owed(store.get("hiker")) == []
