"""Every limit on a run, and the error that ends one. docs/code.md lists them."""

from dataclasses import dataclass


class Stopped(Exception):
    """The run is over. The text tells the model why, and what to do instead."""


@dataclass(frozen=True)
class Limits:
    compute_s: float = 5  # waiting for a call does not count
    memory_mb: int = 256
    recursion_depth: int = 200
    calls: int = 100  # to tools, MCP servers and the small model
    model_calls: int = 20
    helper_calls: int = 200
    value_characters: int = 24_000
    output_characters: int = 8_000
    argument_characters: int = 8_000_000  # of the calls that are made together
    variables_mb: int = 32
    sql_s: float = 3
    geometry_s: float = 10
    table_rows: int = 200_000
