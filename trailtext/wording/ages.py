"""How old something is, in words."""

from datetime import timedelta

from trailtext.domain.phrase import Phrase


def age_in_words(age: timedelta) -> Phrase:
    minutes = round(age / timedelta(minutes=1))
    if minutes < 1:
        return Phrase("under 1min")
    if minutes < 60:
        return Phrase("{count}min")(count=minutes)
    if minutes < 48 * 60:
        return Phrase("{count}h")(count=round(minutes / 60))
    return Phrase("{count} days")(count=round(minutes / 60 / 24))
