"""A run's scores, as JSON or as a table with the failures under it."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, get_args

from rich import box
from rich.console import Console
from rich.table import Table

from infra.evals.meter import cost_usd
from infra.evals.running import Played
from infra.evals.scoring import Kind


def as_json(brain: str, played: Sequence[Played]) -> dict[str, Any]:
    return {
        "brain": brain,
        "scores": {name: _totals(turns) for name, turns in _groups(played).items()},
        "turns": [
            {
                "group": turn.group,
                "conversation": turn.conversation,
                "text": turn.text,
                "replies": turn.observed.replies,
                "map": turn.observed.map,
                "brain": turn.brain,
                "tools": [step.name for step in turn.observed.steps],
                "ownTools": [step.name for step in turn.observed.own_steps],
                "modelCalls": len(turn.model_calls),
                "tokens": sum(call.tokens for call in turn.model_calls),
                "passed": turn.passed,
                "failed": [check.wanted for check in turn.checks if not check.passed],
            }
            for turn in played
        ],
    }


def show(brain: str, played: Sequence[Played]) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    for turn in (turn for turn in played if not turn.passed):
        console.print(f"FAIL {turn.conversation}: {turn.text}", style="red", soft_wrap=True)
        for reply in turn.observed.replies or ["(no reply)"]:
            console.print(f"  < {reply}", style="dim", soft_wrap=True)
        missed = "; ".join(check.wanted for check in turn.checks if not check.passed)
        console.print(f"  wanted: {missed}\n", soft_wrap=True)
    columns = {name: _cells(_totals(turns)) for name, turns in _groups(played).items()}
    table = Table(f"Brain: {brain}", box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name in columns:
        table.add_column(name, justify="right")
    for row in columns["all"]:
        table.add_row(row, *(cells[row] for cells in columns.values()))
    console.print(table)


def _groups(played: Sequence[Played]) -> dict[str, Sequence[Played]]:
    names = sorted({turn.group for turn in played})
    return {
        **{name: [turn for turn in played if turn.group == name] for name in names},
        "all": played,
    }


def _totals(turns: Sequence[Played]) -> dict[str, Any]:
    def share(passes: Sequence[bool]) -> dict[str, int]:
        return {"passed": sum(passes), "of": len(passes)}

    names = {turn.conversation for turn in turns}
    failed = {turn.conversation for turn in turns if not turn.passed}
    checks = [check for turn in turns for check in turn.checks]
    calls = [call for turn in turns for call in turn.model_calls]
    cost = cost_usd(calls)
    return {
        "conversations": share([name not in failed for name in names]),
        "turns": share([turn.passed for turn in turns]),
        **{
            kind: share([check.passed for check in checks if check.kind == kind])
            for kind in get_args(Kind)
        },
        "leftToService": sum(check.left_to_service for check in checks),
        "textsSent": sum(len(turn.observed.replies) for turn in turns),
        "mapsSent": sum(turn.observed.map for turn in turns),
        "answeredBy": dict(Counter(turn.brain for turn in turns)),
        "modelCalls": len(calls),
        "tokens": sum(call.tokens for call in calls),
        "modelCostUsd": None if cost is None else round(cost, 6),
    }


def _cells(totals: dict[str, Any]) -> dict[str, str]:
    def share(name: str) -> str:
        passed, of = totals[name]["passed"], totals[name]["of"]
        return f"{passed}/{of} {passed * 100 // of:3}%" if of else "-"

    cost, turns = totals["modelCostUsd"], totals["turns"]["of"]
    return {
        "Conversations right": share("conversations"),
        "Turns right": share("turns"),
        "Facts": share("facts"),
        "Tool choice": share("tools"),
        "  left to the service": str(totals["leftToService"]),
        "Form": share("form"),
        "Texts sent per turn": f"{totals['textsSent'] / turns:.2f}",
        "Maps sent": str(totals["mapsSent"]),
        "Answered by Claude": str(totals["answeredBy"].get("claude", 0)),
        "Answered by the rules": str(totals["answeredBy"].get("rules", 0)),
        "Model calls": str(totals["modelCalls"]),
        "Tokens": f"{totals['tokens']:,}",
        "Model cost": "no price" if cost is None else f"${cost:.4f}",
    }
