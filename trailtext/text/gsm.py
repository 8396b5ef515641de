"""Any draft, rewritten in characters that every phone and satellite messenger delivers."""

import re
import string
import unicodedata

from anyascii import anyascii

# In both ASCII and the basic GSM set, so each costs one place. Garmin's gateway has stopped on
# "@", and "<" and ">" read better as words.
ALPHABET = frozenset(string.ascii_letters + string.digits + " !\"#$%&'()*+,-./:;=?_")

_LINK = re.compile(r"(https?://[!#-'*-;=?-Z^-z|~]*[0-9A-Za-z/=_#~-])")
_SYMBOLS = str.maketrans(
    dict.fromkeys("‘’‚‛′´ʼ", "'")
    | dict.fromkeys("“”„‟″«»", '"')
    | dict.fromkeys("‐‑‒–−﹣", "-")
    | dict.fromkeys("—―", " - ")
    | dict.fromkeys("→⇒➜➔➡⟶", " to ")
    | dict.fromkeys("≈∼", "~")
    | dict.fromkeys("º˚", "°")
    | dict.fromkeys("¿¡®™", "")
    | {"≤": "<=", "≥": ">=", "≠": " is not ", "±": "+/-", "×": "x", "÷": "/", "⁄": "/"}
    | {"↑": " up ", "↓": " down ", "€": " EUR ", "£": " GBP ", "µ": "u", "℉": "F", "℃": "C"}
)

_Rules = list[tuple[re.Pattern[str], str]]

_MARKDOWN: _Rules = [
    (re.compile(r"^[ \t]*```.*$|^[ \t|:*_=-]{3,}$", re.MULTILINE), ""),  # fences and rules
    (re.compile(r"^[ \t]*(?:(?:#{1,6}|[-*+•▪◦‣])[ \t]+|>[ \t]+(?![\d.-]))+", re.MULTILINE), ""),
    (re.compile(r"^[ \t]*(\d{1,2})\.[ \t]+(?=.*\n)", re.MULTILINE), r"\1) "),
    (re.compile(r"(\n[ \t]*\d{1,2})\.[ \t]+"), r"\1) "),
    (re.compile(r"^[ \t]*\|(.*)\|[ \t]*$", re.MULTILINE), r"\1"),
    (re.compile(r"!?\[([^\[\]\n]*)\]\((https?://[^\s()]+)\)"), r"\1 \2 "),
    (re.compile(r"<(https?://[^\s<>]+)>"), r"\1"),
]
_WORDING: _Rules = [
    (re.compile(r"(?<=\d) ?\* ?(?=\d)"), "x"),
    (re.compile(r"(?<=\d)(?:\*+|`+|~~)(?=\d)"), " "),
    (re.compile(r"\*+|`+|~~|</?(?:b|i|em|strong)>"), ""),
    (re.compile(r"(?<!\w)_{1,2}([^_]+)_{1,2}(?!\w)"), r"\1"),
    (re.compile(r" ?° ?(?=[FCNSEW]\b)"), ""),
    (re.compile(r"(?<=\d)° ?(?=\d[\d.]* ?')"), " "),
    (re.compile(r"°"), " deg "),
    (re.compile(r"<?[-=]{1,2}>"), " to "),
    (re.compile(r"<= ?"), " at most "),
    (re.compile(r">= ?"), " at least "),
    (re.compile(r"< ?(?=[-~$.]?\d)|(?<= )<(?= )"), " under "),
    (re.compile(r"> ?(?=[-~$.]?\d)|(?<= )>(?= )"), " over "),
    (re.compile(r"(?<=\d)~(?=\d)"), "-"),
    (re.compile(r"~ ?(?=[-$.]?\w)"), " about "),
    (re.compile(r"(?<=\d)\^(?=-?\d)"), " to the power "),
    (re.compile(r"(?<=[a-z])\^(?=\d)"), ""),
    (re.compile(r"@"), " at "),
    (re.compile(r" ?[|•·] ?"), ", "),
    (re.compile(r"[\[{<]"), "("),
    (re.compile(r"[\]}>]"), ")"),
    (re.compile(r"\\"), "/"),
    (re.compile(r"[~^]"), " "),
]
_SPACING: _Rules = [
    (re.compile(r" {2,}"), " "),
    (re.compile(r"(?<=\() | (?=\))| (?=[,.;:!?]+(?: |$))"), ""),
]


def to_gsm(text: str) -> str:
    """One line of `ALPHABET`. Symbols become words; numbers, their signs and links survive."""
    lines = _apply(_MARKDOWN, "\n".join(text.splitlines())).splitlines()
    lines = [line for line in map(_convert_line, lines) if line]
    return " ".join([*map(_as_sentence, lines[:-1]), *lines[-1:]])


def _convert_line(line: str) -> str:
    pieces = _LINK.split(line)
    pieces[0::2] = map(_convert_words, pieces[0::2])
    pieces[1::2] = map(_escape_link, pieces[1::2])
    return _apply(_SPACING, "".join(pieces)).strip()


def _convert_words(words: str) -> str:
    if words.isascii() and words.isprintable():
        return _apply(_WORDING, words)
    words = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", words)  # or "1½" would become "11/2"
    words = re.sub(r"(?<=\d)(?=[¹²³⁰⁴-⁹])", "^", words)
    words = unicodedata.normalize("NFC", words).translate(_SYMBOLS)
    return _apply(_WORDING, "".join(map(_transliterate, words)))


def _transliterate(character: str) -> str:
    if " " <= character <= "~" or character in "°•·":
        return character
    category = unicodedata.category(character)
    if category[0] == "M" or category == "Cf":  # accents and invisible joiners
        return ""
    if category[0] in "CZ" or category in ("So", "Sk"):  # controls, spaces and emoji
        return " "
    return anyascii(character)


def _escape_link(link: str) -> str:
    return "".join(each if each in ALPHABET else f"%{ord(each):02X}" for each in link)


def _as_sentence(line: str) -> str:
    """A line break separated two thoughts. A full stop after a link could be taken into it."""
    closed = line[-1] in ".,;:!?" or _LINK.fullmatch(line.rpartition(" ")[2])
    return line if closed else line + "."


def _apply(rules: _Rules, text: str) -> str:
    for pattern, replacement in rules:
        text = pattern.sub(replacement, text)
    return text
