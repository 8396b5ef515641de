"""Builds the budgets from the function's environment."""

from functions import _aws
from trailtext.state.budgets import Budgets, BudgetSettings


def budgets() -> Budgets:
    return Budgets(_aws.table(), BudgetSettings.from_environment())
