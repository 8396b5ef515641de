"""A question of general knowledge. Its call is shown no result and no position."""

from anthropic.types import Message, MessageParam

from trailtext.brains.claude.messages import as_data
from trailtext.brains.rules.request import Kind, Note
from trailtext.brains.rules.understanding import understand
from trailtext.locate.positions.search import without_position
from trailtext.state.conversations import Conversation, GeneralExchange
from trailtext.text.names import quoted

DECLINED = "DECLINE"
EARLIER_EXCHANGES = 3
MAX_ANSWER_CHARACTERS = 1200


def is_general(question: str | None, text: str) -> bool:
    """It must be the hiker's own, and not plainly about conditions at a place or on a day."""
    if not question or not quoted(question, text):
        return False
    request = understand(question)
    # "Which way out?" is about whatever place the rest of the text names.
    about = understand(text) if request.kinds & {Kind.BAIL, Kind.AHEAD} else request
    is_placed = Note.HERE in about.notes or any(place.sure for place in about.places)
    is_bare = len(question.split()) <= 2
    return not (request.kinds and (is_placed or request.days or is_bare))


def messages(question: str, conversation: Conversation) -> list[MessageParam]:
    earlier = [one.general for one in conversation.history if one.general][-EARLIER_EXCHANGES:]
    sent: list[MessageParam] = []
    for one in earlier:
        sent += [_asking(one.question), {"role": "assistant", "content": as_data(one.answer)}]
    return [*sent, _asking(question)]


def exchange(question: str, response: Message) -> GeneralExchange | None:
    """None if it was declined, or cut short: half of some first aid may mislead."""
    text = " ".join(block.text for block in response.content if block.type == "text").strip()
    is_whole = response.stop_reason == "end_turn" and 0 < len(text) <= MAX_ANSWER_CHARACTERS
    return (
        GeneralExchange(question=question, answer=text)
        if is_whole and DECLINED not in text
        else None
    )


def _asking(question: str) -> MessageParam:
    words = without_position(question).replace("§", "")
    return {"role": "user", "content": f"<text>{as_data(words)}</text>"}
