"""What a phone number tells us, and the name that it goes by in storage."""

import hmac

PHONE_NUMBER = r"^\+[1-9][0-9]{6,14}$"


def conversation_id_of(number: str, hash_key: str) -> str:
    """Keyed, since there are few enough phone numbers to hash them all."""
    return hmac.new(hash_key.encode(), number.encode(), "sha256").hexdigest()[:32]


def in_us_or_canada(number: str) -> bool:
    """Not the rest of +1, which our MMS does not reach: the Caribbean and the Pacific."""
    import phonenumbers  # most texts never ask

    # An area code that is newer than the library has no region.
    regions = ("US", "CA", None)
    return number.startswith("+1") and (
        phonenumbers.region_code_for_number(phonenumbers.parse(number)) in regions
    )


def country_of(number: str) -> str | None:
    """The ISO code of the country that gave it out, which says little of where it is now."""
    import phonenumbers

    try:
        region = phonenumbers.region_code_for_number(parsed := phonenumbers.parse(number))
    except phonenumbers.NumberParseException:
        return None
    region = region or phonenumbers.region_code_for_country_code(parsed.country_code or 0)
    return region if region.isalpha() else None  # a satellite phone's is "001"


def in_countries(number: str, calling_codes: frozenset[str]) -> bool:
    """Code "1" is the US and Canada alone. The others that share it are named in full: "1876"."""
    return any(
        in_us_or_canada(number) if code == "1" else number.startswith(f"+{code}")
        for code in calling_codes
    )
