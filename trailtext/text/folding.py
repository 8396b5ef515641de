"""A text reduced to what matters for matching words."""

import re
import unicodedata

_DROPPED = re.compile(r"[\u0300-\u036f\u200b-\u200f\ufe0f\ufeff'’‘ʻʼ`]")


def fold(text: str) -> str:
    """Lower case, with no accents or apostrophes: "Can't, se cayó" is "cant, se cayo"."""
    return _DROPPED.sub("", unicodedata.normalize("NFKD", text.replace("´", "")).casefold())
