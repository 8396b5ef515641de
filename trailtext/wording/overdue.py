"""The notice that tells a follower of a missed check-in."""

from trailtext.domain.place import Spot
from trailtext.tools.call import Hiker, Step
from trailtext.tools.check_ins import Terms
from trailtext.tools.contract import Failure
from trailtext.tools.hazards import Hazards
from trailtext.tools.reply import Asked
from trailtext.wording.check_ins import local_time
from trailtext.wording.fact import Need
from trailtext.wording.hazards import Search
from trailtext.wording.viewpoint import Viewpoint
from trailtext.wording.voice import Voice

MOST_HAZARDS = 3


def overdue_notice(name: str, terms: Terms, hiker: Hiker, search: Step | None, voice: Voice) -> str:
    """`search` is of the hazards around their position."""
    due = local_time(terms.due_at, terms, voice)
    return " ".join(
        [
            voice.say("{name} missed a check-in due {time}.", name=name, time=due),
            _position(hiker, search, voice),
            voice.say("A missed text is usually a dead battery or no sky."),
            *(_hazards(search, voice) if hiker.position else ()),
            voice.say("Try to reach them."),
            voice.say(
                "If you are worried, call your own emergency number, or the police or park there."
                if voice.is_abroad  # the follower may be at home, where that country's number fails
                else "If you are worried, call 911, or the sheriff or park there."
            ),
            voice.say("I have called nobody."),
        ]
    )


def _position(hiker: Hiker, search: Step | None, voice: Voice) -> str:
    if not (hiker.position and hiker.positioned_at):
        return voice.say("I have no position for them.")
    place, spot = str(hiker.position), search.place if search else None
    if isinstance(spot, Spot) and spot.trail and spot.mile is not None:
        mile = voice.miles(spot.trail, f"{spot.mile:.0f}")
        place += f" ({mile})"
    age = voice.age(hiker.positioned_at)
    return voice.say("Last position, {age} ago: {place}.", age=age, place=place)


def _hazards(search: Step | None, voice: Voice) -> list[str]:
    """The nearest, and all that is missing from the data. MORE cannot give the rest."""
    found = search.result if search else None
    if isinstance(found, Failure) and found.status == "not_covered":
        return [voice.say("I have no fire data for that place.")]
    if not (search and search.place and isinstance(found, Hazards)):
        return [voice.say("I could not check for fires there. That does not mean there are none.")]
    there = search.place.model_copy(update={"name": voice.say("there"), "given_by": "name"})
    facts = Search(found, Viewpoint(there, voice), [Asked.FIRES]).facts()
    hazards = [one for one in facts if one.hazards]
    named = [one for one in hazards if one.need <= Need.WANTED][:MOST_HAZARDS]
    told = [*named, *(one for one in facts if not one.hazards and one.need <= Need.ANSWER)]
    lines = [line for one in told for line in (one.text, *one.caveats)]
    if others := sum(one.hazards for one in hazards if one not in named):
        radius = voice.distance(found.radius_miles)
        lines.append(voice.say("{count} more within {radius}.", count=others, radius=radius))
    return [*dict.fromkeys([*lines, *(line for one in told for line in one.footnotes)])]
