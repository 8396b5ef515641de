"""What a model's response counts for against a budget."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from anthropic.types import Usage

# Prices, as multiples of that of an input token.
OUTPUT = 5
CACHE_WRITE = 1.25
CACHE_READ = 0.1


def tokens_of(usage: Usage) -> int:
    """In input tokens that would cost as much."""
    return round(
        usage.input_tokens
        + OUTPUT * usage.output_tokens
        + CACHE_WRITE * (usage.cache_creation_input_tokens or 0)
        + CACHE_READ * (usage.cache_read_input_tokens or 0)
    )
