"""The wishes that no watch can meet, whatever the place."""

import ast

from trailtext.errors import Invalid, NotFound
from trailtext.locate import grammar
from trailtext.tools.call import Context
from trailtext.tools.watches import MAX_RADIUS_MILES, SCHEDULED, NewWatch
from trailtext.wording import fixed, notes
from trailtext.wording.voice import Voice


def refuse_misfits(wish: NewWatch, context: Context, voice: Voice) -> None:
    if not context.is_vouched:
        raise Invalid(fixed.NOT_RECOGNISED)
    if (wish.kind == "code") != (wish.code is not None):
        raise Invalid('Give `code` with the kind "code", and with no other.')
    if wish.kind not in SCHEDULED and (wish.every or wish.at):
        raise Invalid("This watch texts on a change, not at a time. Leave out every and at.")
    if wish.kind == "weather" and wish.every == "hour":
        raise Invalid(notes.NOT_HOURLY)
    if (wish.radius_miles or 0) > MAX_RADIUS_MILES:
        raise Invalid(notes.WATCH_TOO_WIDE(distance=voice.distance(MAX_RADIUS_MILES)))
    if wish.ahead_miles and wish.moves_with != "ahead":
        raise Invalid('Give aheadMiles only with movesWith "ahead".')
    if wish.moves_with:
        _refuse_to_move(wish, context)
    try:
        ast.parse(wish.code or "")
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise Invalid(f"The code does not parse: {error}") from None


def _refuse_to_move(wish: NewWatch, context: Context) -> None:
    if wish.kind in ("code", "closure") or (wish.moves_with == "ahead" and wish.kind != "fires"):
        raise Invalid('Fires, storms and weather move with "me", and only fires with "ahead".')
    if not grammar.means_here(wish.location):
        raise Invalid("A watch that moves starts at the hiker. Leave out location.")
    if not context.hiker.position:
        raise NotFound(notes.WHERE_ARE_YOU)
