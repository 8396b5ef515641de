"""Says what is next along a trail, and how far and how high it is to a place."""

from functools import partial

from functions import _aws, _sources
from functions._locator import locator
from functions._tool import tool_function
from trailtext.ahead.lookout import Lookout
from trailtext.ahead.profile_chart import profile_chart
from trailtext.ahead.walks import destination
from trailtext.clock import Deadline
from trailtext.locate.area import Area
from trailtext.locate.positions import find_trail_mile
from trailtext.maps.charts import save_chart
from trailtext.maps.links import LinkSettings, picture_of
from trailtext.routing.tiles import network_around
from trailtext.settings import ReplaySettings
from trailtext.tools.ahead import TRAIL_AHEAD, Ahead, Looking
from trailtext.tools.call import Context, Outcome, Picture
from trailtext.wording.customs import voice_for


@tool_function(TRAIL_AHEAD)
def handler(arguments: Looking, context: Context, deadline: Deadline) -> Outcome:
    sources = _sources.sources(deadline)
    places = locator(sources, context)
    start = places.resolve(arguments.location)
    typed = find_trail_mile(arguments.location)
    heading = (typed and typed.direction) or context.hiker.direction
    end = destination(arguments.to, start, heading, places) if arguments.to else None
    lookout = Lookout(sources, partial(network_around, _aws.bucket()), context.max_rows)
    ahead = lookout.look(arguments, start, end, heading)
    picture = _picture(lookout, ahead, start, context) if ahead.profile else None
    return Outcome.of(ahead, start.assuming(*(end.guesses if end else ())).place, picture=picture)


def _picture(lookout: Lookout, ahead: Ahead, start: Area, context: Context) -> Picture:
    voice = voice_for(context.hiker, [start.bounds.center], _aws.now())
    label, store = ReplaySettings.from_environment().label, _aws.layer_store(context)
    chart = profile_chart(lookout.profiles, ahead.places, voice, label)
    saved = save_chart(chart, store, voice.now)
    return picture_of(store, saved, LinkSettings.from_environment().public_url)
