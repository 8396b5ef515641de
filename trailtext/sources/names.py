"""A publisher's name for something, made fit to stand inside one of our sentences.

Whoever can type in an agency's form can choose these words, and a hiker takes a text as ours.
So a name is one phrase with no phone number or domain, and is quoted if it could be a sentence.
"""

import re
import unicodedata

from anyascii import anyascii

from trailtext.wording.backstop import reassures

MAX_QUOTED_LENGTH = 38  # a reply cuts a name at 40, and must not lose the closing quote

# Seven digits, the fewest that can be dialled, with only marks or one letter between any two.
_PHONE = re.compile(r"(?:\d[\W_]*(?:[^\W\d_][\W_]*)?){6,}\d\)?")
_ROAD_OR_MILES = re.compile(r"\d{4}-\d{3,4}")  # as no phone number is written
_DOMAIN = re.compile(r"\w\.[^\W\d]{2}|://")
_END = re.compile(r"[^\w '&#,()/.-]|(?<!\d)\.|\.(?!\d+(?![\d.]))")  # a decimal point is none
# A dot after one or two letters, or a word with no vowel, marks it as shortened.
_SHORTENED = re.compile(r"(?i)\b([a-z]{1,2}|[^\W\daeiou]+|ave|natl|res|rte|sec|ste|urb)\. ?")
_TITLE = re.compile(r"(?:Mt|St|Ste|Ft|Pt)\. (?=\w)")  # a reply knows that these end nothing
_SENTENCE = re.compile(
    r"""(?ix)
    \b(?: your? | youre | we | is | are | was | were | has | have | not(?!\ official) | dont
        | cannot | must | should | now | please | immediately | evacuate[ds]? | contained
        | crosses | \d+\ ?(?:mi|km) | dot\ \w{2,3}$ )\b
    | \b(?: call | text | reply | visit | go | flee | leave | stay | head | walk | turn | keep )
        \ (?: to | the | at | for | back | out | on | going | here | more | stop
            | north | south | east | west | \d+ )\b
    | \w\W+(?: open | closed | safe )\W*$
    | (?-i: \ [a-z]+\ [a-z]+$ )  # a name ends in capitalised words, in any language
    """
)


def as_name(text: str) -> str | None:
    """From one line of text. None if nothing of it can be kept."""
    text = "".join(map(_as_sent, unicodedata.normalize("NFKC", text))).lstrip(" .")
    title = found[0] if (found := _TITLE.match(text)) else ""
    phrase = _END.split(_SHORTENED.sub(r"\1 ", text), 1)[0]
    phrase = " ".join(_PHONE.sub(_first_number, phrase).split()).strip(" ,/-(")
    if not any(map(str.isalnum, phrase)):
        return None
    words = anyascii(phrase).replace("'", "").replace("_", " ")
    if _SENTENCE.search(words) or reassures(words):
        return f'"{_within(phrase, MAX_QUOTED_LENGTH)}"'
    return title + phrase[len(title) - 1 :] if title and len(phrase) > len(title) else phrase


def has_contact(text: str) -> bool:
    """Whether it holds a phone number or a domain, as a phone would show it."""
    sent = anyascii(unicodedata.normalize("NFKC", text))
    return bool(_PHONE.search(sent) or _DOMAIN.search(sent))


def _as_sent(character: str) -> str:
    """A text has only ASCII, in which another script's letter may turn out to be a stop."""
    sent = anyascii(character)
    if character.isalpha() and sent.isalpha():
        return character
    if unicodedata.category(character) == "So":
        return " "
    return sent.replace('"', "").replace("`", "'").translate(str.maketrans("[]:+", "(),&"))


def _first_number(phone: re.Match[str]) -> str:
    """What is kept of figures that could be dialled: "Hwy 62 17740" is still on Hwy 62."""
    if _ROAD_OR_MILES.fullmatch(phone[0]):
        return phone[0]
    first = re.match(r"\d{1,4}(?= )", phone[0])
    return first[0] if first else ""


def _within(phrase: str, length: int) -> str:
    return phrase if len(phrase) <= length else phrase[: length + 1].rsplit(" ", 1)[0][:length]
