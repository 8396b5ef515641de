"""One record that cannot be read harms only itself."""

import pytest
from pydantic import ValidationError

from bench._alarms import kept_metrics
from tests.sms.helpers import remembered, spoil
from trailtext.storage import Key, Record


@pytest.fixture
def spoilt(demo):
    for sort in ("conversation", "sender", "pairing", "upload-link", "map#a", "reply#thanks"):
        spoil(demo.table, Key(f"conversation#{demo.conversation_id()}", sort))
    return demo


def test_an_emergency_is_answered_and_the_operator_is_told(spoilt):
    with kept_metrics() as metrics:
        assert "cannot send rescue" in spoilt.text("my friend is not breathing").replies[0]
    assert "UnreadableRecords" in metrics.raised(spoilt.known)


def test_keywords_and_questions_are_answered(spoilt):
    assert "opted out" in spoilt.text("STOP").replies[0]
    assert "opted in" in spoilt.text("START").replies[0]
    assert "Any time" in spoilt.text("thanks", message_id="thanks").replies[0]
    assert "erased" in spoilt.text("FORGET", message_id="forget").replies[0]
    assert remembered(spoilt) == {"reply#forget"}


def test_an_opt_out_that_cannot_be_read_still_holds(demo):
    spoil(demo.table, Key(f"standing#{demo.conversation_id()}", "opt-out"))
    assert demo.text("thanks").replies == []
    demo.text("START")
    assert demo.text("thanks").replies


def test_a_record_is_passed_over_only_where_that_is_asked_for(table):
    spoil(table, key := Key("layers", "fires"))
    assert table.forgiving.query("layers", "", Record) == []
    with pytest.raises(ValidationError):
        table.get(key, Record)
