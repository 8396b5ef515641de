"""The `set_watch` tool. It never sees the phone number: `converse` adds that, sealed."""

from functions import _aws, _sources, _watches
from functions._locator import locator
from functions._tool import tool_function
from trailtext.clock import Deadline
from trailtext.tools.call import Context, Outcome
from trailtext.tools.watches import SET_WATCH, NewWatch
from trailtext.watches.places import Places
from trailtext.watches.setup import WatchSetup


@tool_function(SET_WATCH)
def handler(arguments: NewWatch, context: Context, deadline: Deadline) -> Outcome:
    sources = _sources.sources(deadline)
    resolve = locator(sources, context).resolve
    places = Places(_aws.bucket_of(context), sources.snapshots)
    return WatchSetup(arguments, context, resolve, sources, places, _watches.store()).outcome()
