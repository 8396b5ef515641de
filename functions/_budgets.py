"""Builds the budgets from the function's environment."""

from functions import _aws
from functions._telemetry import count
from trailtext.state.budgets import Budgets, BudgetSettings
from trailtext.storage import Table


def budgets(table: Table) -> Budgets:
    return Budgets(table, BudgetSettings.from_environment(), _report)


def spend_tokens(conversation_id: str, tokens: int) -> None:
    """As each response arrives, since the turn that asked for it may yet fail."""
    count("Tokens", tokens)
    budgets(_aws.table()).spend("tokens", conversation_id, tokens)


def _report(budget: str, percent: float) -> None:
    count("BudgetSpentPercent", percent, budget=budget)
