"""Shares out the account's Lambda concurrency, so that a text on its way in finds room.

A turn holds its own function and `ToolsAtOnce` more. So does a watch, while it runs code.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from infra.aws.deploy.account import Account
from trailtext.tools.toolbox import MOST_TOOLS_AT_ONCE

FEWEST_TEXTS = 2  # a queue's reader takes no lower limit
FEWEST_TOOLS = 2  # `run_code` and one that it calls
WATCH_READERS = 2
ESSENTIAL = 2 + WATCH_READERS  # with `sms_inbound` and `refresh_feeds`
INCIDENTAL = 6  # pages, delivery reports, chores, and more texts arriving together
NEVER_RESERVED = 100  # Lambda refuses a reservation that would leave the account less
# A reservation is also a ceiling, and an emergency reply may wait some seconds for its turn.
FEWEST_RESERVED, MOST_RESERVED = 20, 100


@dataclass(frozen=True)
class Shares:
    texts: int  # answered at once
    tools: int  # run at once, for each
    reserved: int  # for `sms_inbound` alone

    @classmethod
    def within(cls, quota: int, wanted_texts: int) -> Self:
        """Tools give way before texts, since that makes an answer later but holds up nobody's."""
        texts = max(FEWEST_TEXTS, min(wanted_texts, (quota - ESSENTIAL) // (1 + FEWEST_TOOLS)))
        reserved = min(MOST_RESERVED, quota // 10, quota - NEVER_RESERVED)
        if reserved < FEWEST_RESERVED:
            reserved = 0
        for tools in range(MOST_TOOLS_AT_ONCE, FEWEST_TOOLS - 1, -1):
            if (shares := cls(texts, tools, reserved)).at_the_busiest <= quota:
                break
        return shares

    @classmethod
    def of(cls, parameters: Mapping[str, str]) -> Self:
        texts = int(parameters["ConversationsThatFit"]) or parameters["ConcurrentConversations"]
        return cls(int(texts), int(parameters["ToolsAtOnce"]), int(parameters["InboundReserve"]))

    def as_parameters(self, wanted_texts: int) -> dict[str, str]:
        """The operator's own figure is left as it is, to take effect once the quota allows."""
        return {
            "ConversationsThatFit": str(self.texts if self.texts < wanted_texts else 0),
            "ToolsAtOnce": str(self.tools),
            "InboundReserve": str(self.reserved),
        }

    @property
    def least(self) -> int:
        """The quota at which answering texts cannot crowd out `sms_inbound`."""
        return self.texts * (1 + self.tools) + ESSENTIAL

    @property
    def at_the_busiest(self) -> int:
        return self.least + WATCH_READERS * self.tools + INCIDENTAL + self.reserved

    def __str__(self) -> str:
        reserve = f", and {self.reserved} reserved for incoming texts" * bool(self.reserved)
        return f"{self.texts} texts at once, with {self.tools} tools each{reserve}"


def quota_for(account: Account, parameters: Mapping[str, str]) -> int:
    """What the stack may use: all that is unreserved, and what it has reserved already."""
    limits = account.client("lambda").get_account_settings()["AccountLimit"]
    return int(limits["UnreservedConcurrentExecutions"]) + Shares.of(parameters).reserved
