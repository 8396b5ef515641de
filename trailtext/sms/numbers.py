"""What a phone number tells us, and the name that it goes by in storage."""

import hmac
import re

PHONE_NUMBER = r"^\+[1-9][0-9]{6,14}$"

# The rest of +1: the Caribbean and the Pacific territories, which our MMS does not reach.
_BEYOND_US_AND_CANADA = re.compile(
    r"\+1(242|246|264|268|284|340|345|441|473|649|658|664|670|671|684"
    r"|721|758|767|784|787|809|829|849|868|869|876|939)"
)


def conversation_id_of(number: str, hash_key: str) -> str:
    """Keyed, since there are few enough phone numbers to hash them all."""
    return hmac.new(hash_key.encode(), number.encode(), "sha256").hexdigest()[:32]


def in_us_or_canada(number: str) -> bool:
    return number.startswith("+1") and not _BEYOND_US_AND_CANADA.match(number)


def in_countries(number: str, calling_codes: frozenset[str]) -> bool:
    """Code "1" is the US and Canada alone. The others that share it are named in full: "1876"."""
    return any(
        in_us_or_canada(number) if code == "1" else number.startswith(f"+{code}")
        for code in calling_codes
    )
