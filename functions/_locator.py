"""Builds what turns a tool's `location` into an area."""

from functions import _aws
from trailtext.locate.locator import Locator
from trailtext.sources.sources import Sources
from trailtext.tools.call import Context


def locator(sources: Sources, context: Context) -> Locator:
    return Locator(sources, _aws.layer_store(context), context)
