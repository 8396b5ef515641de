"""Builds a toolbox that invokes the deployed tools."""

from collections.abc import Mapping
from threading import Semaphore
from typing import Any

from functions import _aws
from trailtext.clock import Deadline
from trailtext.tools.call import Context
from trailtext.tools.contract import Tool
from trailtext.tools.toolbox import FanOutSettings, Toolbox


def toolbox_of(
    tools: Mapping[str, Tool[Any, Any]], context: Context, deadline: Deadline
) -> Toolbox:
    take_numbers = _aws.layer_store(context).take_numbers
    slots = Semaphore(FanOutSettings.from_environment().tools_at_once)
    return Toolbox(tools, _aws.invoker(), take_numbers, context, deadline, slots)
