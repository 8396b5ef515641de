"""Which way along a trail. Each trail says which of these its miles rise in."""

from typing import Literal

Direction = Literal["nobo", "sobo", "eastbound", "westbound", "clockwise", "counterclockwise"]

OPPOSITE: dict[Direction, Direction] = {
    "nobo": "sobo",
    "sobo": "nobo",
    "eastbound": "westbound",
    "westbound": "eastbound",
    "clockwise": "counterclockwise",
    "counterclockwise": "clockwise",
}
