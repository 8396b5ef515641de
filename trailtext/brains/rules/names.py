"""Finding the names of places among ordinary words, with no gazetteer at hand.

Missing a name is worse than seeing one that is not there: the first answers for the wrong place,
and the second says that it cannot find it.
"""

import re
from collections.abc import Sequence

from trailtext.brains.rules.words import (
    GENERICS,
    GRAMMAR,
    NAMEABLE,
    PLACE,
    PLACE_PREPOSITIONS,
    PREFIXES,
    TOPICS,
    TRAIL_KEYS,
    Word,
    land_name,
    plain,
    state_code,
)
from trailtext.geo.lands import PROVINCE_NAMES
from trailtext.state.conversations import Mention
from trailtext.trails.catalogue import DEFAULT_TRAIL

MAX_NAME_WORDS = 6
_LOOSE_PREPOSITIONS = {"for", "on", "of", "from", "to", "by", "about", "over", "between", "along"}
_LOOSE_PREPOSITIONS |= {"past", "toward", "towards", "and", "or", "vs", "versus", "through"}
_LOOSE_PREPOSITIONS |= {"left", "leaving", "passed", "reached"}
_BEFORE_NO_NAME = {"a", "an", "my", "our", "his", "her", "their", "your", "some", "no", "very"}
_BEFORE_NO_NAME |= {"i", "im", "we", "you", "it", "its", "be", "have", "has", "so", "too", "not"}
_BEFORE_TO_A_PLACE = {"close", "closest", "nearest", "next", "way", "far", "hiking", "walking"}
_BEFORE_TO_A_PLACE |= {"heading", "headed", "going", "get", "hike", "here", "ahead", "up", PLACE}
_BEFORE_TO_A_PLACE |= {"town", "towns", "city", "lake", "water", "road", "fire", "fires"}
_BEFORE_TO_A_PLACE |= {"miles", "km", "back", "distance", "it", "left", "further", "farther", "me"}
_BEFORE_TO_A_PLACE |= {"long", "hours", "days"}
_NOT_A_FIRE_NAME = {"forest", "brush", "grass", "bush", "wildland", "mountain", "ridge"}
_DESCRIBE_ANY_PLACE = {"north", "south", "east", "west", "upper", "lower", "middle", "big"}
_DESCRIBE_ANY_PLACE |= {"little", "high", "old", "new", "main", "top", "mountain"}
_POINTING = {"near", "around", "at"}
_SIDES = {"north", "south", "east", "west", "northeast", "northwest", "southeast", "southwest"}
_SIDES |= {"n", "s", "e", "w", "ne", "nw", "se", "sw", "outside"}
_FIRE_BEFORE_ITS_NAME = {"incendio", "fuego", "feu", "incendie", "feuer", "waldbrand"}
_OBJECTS = {"me", "us", "my", "our"}
_INTRODUCING = {("name", "is"), ("this", "is"), ("i", "am")}
_PLACES = {plain(one.name) for one in DEFAULT_TRAIL.waypoints}
_PLACES |= {plain(one.near) for one in DEFAULT_TRAIL.crossings if one.near}
_LANDMARKS = {plain(one.name).split()[0] for one in DEFAULT_TRAIL.landmarks}
_TRAIL_ENDS = {"canada", "mexico"}
_GOING_TO = {"hike", "hiking", "run", "running", "climb", "climbing", "visit", "visiting", "doing"}
_NEVER_A_NAME = GRAMMAR | _GOING_TO | {"sat"}
_NO_PART_OF_A_NAME = (GRAMMAR | TOPICS) - {"town"}
_BEFORE_NO_PLACE = {"a", "an", "gonna", "wanna", "gotta", "ill", "i", "we"}
_BEFORE_A_PERSON = {
    "im",
    "its",
    "daughter",
    "son",
    "wife",
    "husband",
    "friend",
    "sister",
    "brother",
}
_FIRE_NUMBER = re.compile(r"[cgknrv][1-9a]\d{4}")  # all that most of British Columbia's are called
_END = Word("", ".")


def take_names(words: Sequence[Word]) -> tuple[list[Word], dict[int, Mention]]:
    """The words with each name as one PLACE, and the names by their index among those words."""
    reader = _Reader(words)
    kept: list[Word] = []
    names: dict[int, Mention] = {}
    index = 0
    while index < len(words):
        if _FIRE_NUMBER.fullmatch(words[index].key):
            names[len(kept)] = Mention(words[index].typed.upper(), "fire")
            kept.append(Word(PLACE, PLACE))
            index += 1
            continue
        end = reader.name_end(index)
        sure = reader.certainty(index, end, kept) if end > index else None
        if sure is None:
            kept += words[index : max(end, index + 1)]
            index = max(end, index + 1)
            continue
        names[len(kept)], index = reader.mention(index, end, sure)
        kept.append(Word(PLACE, PLACE))
    return kept, names


class _Reader:
    def __init__(self, words: Sequence[Word]) -> None:
        self._words = words
        small = [word for word in words if word.key in GRAMMAR or word.key in TOPICS]
        self._case_tells = any(word.typed.islower() for word in small)

    def _at(self, index: int) -> Word:
        return self._words[index] if 0 <= index < len(self._words) else _END

    def _is_capitalised(self, index: int) -> bool:
        word = self._at(index)
        mid_sentence = not self._at(index - 1).is_mark
        return self._case_tells and mid_sentence and word.typed.istitle() and len(word.key) > 2

    def _is_proper(self, index: int) -> bool:
        """Whether this word could only be here as part of a name."""
        word, before, after = self._at(index), self._at(index - 1), self._at(index + 1)
        if not word.key.isalpha() or word.key in _NEVER_A_NAME:
            return False
        is_alone = not (self._is_capitalised(index + 1) or after.key in GENERICS)
        if word.is_respelled and is_alone and before.key not in PLACE_PREPOSITIONS:
            return False  # every German noun has a capital
        if word.key not in TOPICS | PREFIXES | GENERICS and self._is_before_a_land(index):
            return True
        if word.is_unknown:  # but not "surrounding Etna", where the capital marks the start
            return not (word.typed.islower() and self._is_capitalised(index + 1))
        is_kind = after.key in GENERICS or (after.key == "trail" and word.key in PREFIXES)
        heads_generic = is_kind and not self._at(index + 2).is_unknown and not self._is_vague(index)
        if word.key in TOPICS:
            return word.key in NAMEABLE and heads_generic
        if word.key in GENERICS:
            return heads_generic
        stands_alone = after.is_mark and before.key in PLACE_PREPOSITIONS
        return self._is_capitalised(index) or stands_alone or heads_generic

    def _is_before_a_land(self, index: int) -> bool:
        """As in "wx hope bc", where an everyday word would else leave the text with no place."""
        is_alone = self._at(index - 1).key in TOPICS | PLACE_PREPOSITIONS | {"for", "."}
        return is_alone and self._lands(index + 1) is not None

    def _is_vague(self, index: int) -> bool:
        """As "the big lake" and "will the storm pass" are, and "near the grand canyon" is not."""
        word, before = self._at(index), self._at(index - 1)
        if self._at(index + 2).key == "trail" and word.key not in _DESCRIBE_ANY_PLACE:
            return False
        if before.key != "the" or not word.typed.islower():
            return before.key in _BEFORE_NO_NAME
        is_where = self._at(index - 2).key in PLACE_PREPOSITIONS | {"on", "along"}
        return not is_where or word.key in _DESCRIBE_ANY_PLACE

    def name_end(self, start: int) -> int:
        """Where a name that starts here ends, which is here if there is none."""
        return max(self._proper_end(start), self._pointed_end(start))

    def _pointed_end(self, start: int) -> int:
        """After "near", even everyday words are a name: Shelter Cove, Red Top."""
        index = start
        while self._at(start - 1).key in _POINTING and index - start < MAX_NAME_WORDS:
            word = self._at(index)
            is_state = index > start and (self._state(index) or self._province(index))
            if not word.key.isalpha() or word.key in _NO_PART_OF_A_NAME or is_state:
                break
            index += 1
        words = self._words[start:index]
        is_near = self._at(start - 1).key == "near" and self._at(index).key != "to"
        is_last = len(words) > 1 and self._at(index).is_mark  # "wx at hiker town"
        is_name = is_near or is_last or any(word.is_unknown for word in words)
        return index if is_name and not self._is_proper(start) else start

    def _proper_end(self, start: int) -> int:
        index = start
        while self._at(index).key in PREFIXES | GENERICS and not self._is_proper(index):
            index += 1
        if index > start and self._at(index - 1).key in GENERICS and self._is_of_the(index):
            index += 2  # "Bridge of the Gods"
        if not self._is_proper(index) or (self._at(index).key in TOPICS and index > start):
            return start
        index += 1
        while index - start < MAX_NAME_WORDS and self._continues_name(index):
            index += 1
        return index

    def _continues_name(self, index: int) -> bool:
        key = self._at(index).key
        if key in GENERICS or key == "range":
            return True
        if key in PREFIXES and self._at(index + 1).is_unknown and not self._land(index):
            return True
        if self._is_capitalised(index - 1) and self._at(index).typed.islower():
            return self._at(index + 1).key in GENERICS
        return self._is_proper(index) and not (self._state(index) or self._province(index))

    def _province(self, index: int) -> bool:
        """Or a land of several words. One of a single word stays, as in Little Switzerland."""
        land = self._land(index)
        return land is not None and (land[0] in PROVINCE_NAMES or land[1] > index + 1)

    def _is_of_the(self, index: int) -> bool:
        return (self._at(index).key, self._at(index + 1).key) == ("of", "the")

    def _state(self, index: int) -> tuple[str, int] | None:
        """The state named here, and where it ends, unless it is a name itself: Washington Pass."""
        for length in (2, 1):
            typed = " ".join(self._at(index + step).typed for step in range(length))
            after = self._at(index + length)
            closes = typed.lower() == "or" and after.is_mark
            if (code := "OR" if closes else state_code(typed)) and after.key not in GENERICS:
                is_word = typed.lower() in GRAMMAR and not self._case_tells and not closes
                return None if is_word else (code, index + length)
        return None

    def certainty(self, start: int, end: int, kept: Sequence[Word]) -> bool | None:
        """True for a name, False for what may be one, None for ordinary words we do not know."""
        keys = [word.key for word in self._words[start:end]]
        lead = [word.key for word in kept[-3:] if word.key != "the"]
        earlier, before = ["."] * (2 - len(lead[-2:])) + lead[-2:]
        if (earlier, before) in _INTRODUCING or before in _BEFORE_A_PERSON:
            return None
        if self._is_a_description(start, end):
            return None
        has_generic = not GENERICS.isdisjoint(keys)
        is_unusual = any(word.is_unknown or word.key in NAMEABLE for word in self._words[start:end])
        if self._is_capitalised(start) or (len(keys) > 1 and has_generic and is_unusual):
            return True
        ends_abroad = len(keys) > 1 and self._words[start].is_unknown and self._land(end - 1)
        if (
            ends_abroad
            or self._qualifier(end)
            or (self._at(end).key == "trail" and (has_generic or not is_unusual))
        ):
            return True
        if self._is_ordinary(start, end, before):
            return None
        is_beside = before == "of" and earlier in _SIDES and is_unusual
        if before in PLACE_PREPOSITIONS or is_beside or self._at(end).key == "trail":
            return True
        is_gone_to = before in _GOING_TO and not self._words[start].is_common
        is_name_like = is_gone_to or keys[0] in _LANDMARKS or (keys[0] in PREFIXES and is_unusual)
        if before in _BEFORE_NO_NAME or (
            keys[-1].endswith(("ing", "ly", "ed")) and len(keys[-1]) > 7
        ):
            return None
        if (
            (keys[-1].endswith("ing") and self._at(end).key in _OBJECTS)  # "it is killing me"
            or (before in TOPICS and earlier in _BEFORE_NO_NAME)  # "a rain jacket"
            or (before == "to" and earlier not in _BEFORE_TO_A_PLACE and not is_name_like)
        ):
            return None
        beside_topic = before in TOPICS or self._at(end).key in TOPICS
        is_clause = before in ",.;:?!\n" and self._at(end).is_mark
        is_subject = before in {"is", "hows", "wheres", "map", "show", "me", "like"}
        after_time = before in {"today", "tonight", "tomorrow"}
        is_listed = self._at(end).key in ("or", "vs") or is_name_like
        is_cued = beside_topic or is_clause or is_subject or after_time or is_listed
        if is_cued or before in _LOOSE_PREPOSITIONS:
            return False
        return None

    def _is_a_description(self, start: int, end: int) -> bool:
        """As "an exposed ridge", "the creek ford" and "gonna cowboy camp" are."""
        words = self._words[start:end]
        ends_plainly = words[0].key in GENERICS and words[-1].key not in GENERICS
        is_plain = self._at(start - 1).key in _BEFORE_NO_PLACE or (
            ends_plainly and all(word.is_common for word in words)
        )
        return is_plain and words[0].typed.islower() and self._at(end).key != "fire"

    def _is_ordinary(self, start: int, end: int, before: str) -> bool:
        """As "at dusk" and "bear activity" are, and "near hope" and "the lion fire" are not."""
        words = self._words[start:end]
        if not all(word.is_common and word.key not in GENERICS for word in words):
            return False
        if before in PLACE_PREPOSITIONS:
            return before != "near" and len(words) == 1 and words[0].is_unknown
        return (self._at(start - 1).key, self._at(end).key) != ("the", "fire")

    def _qualifier(self, end: int) -> tuple[str, int] | None:
        state = self._state(end) or (self._state(end + 1) if self._at(end).key in ",in" else None)
        return state or (None if self._goes_on_from_a_landmark(end) else self._lands(end))

    def _goes_on_from_a_landmark(self, end: int) -> bool:
        """In "Stevens Pass, Canada next week" the country is where the trail leads."""
        comma, land, after = (self._at(end + step) for step in range(3))
        is_a_clause = comma.key == "," and not after.is_mark and after.key not in TOPICS
        names = (" ".join(one.key for one in self._words[start:end]) for start in range(end))
        return is_a_clause and land.key in _TRAIL_ENDS and any(map(_PLACES.__contains__, names))

    def _lands(self, end: int) -> tuple[str, int] | None:
        """What places a name abroad, and its end: "BC", "BC, Canada" or "Otago, New Zealand"."""
        start = end + (self._at(end).key in (",", "in"))
        if land := self._land(start):
            return land[0], (self._lands(land[1]) or land)[1]
        is_a_part = start > end and self._at(start).is_unknown and self._at(start + 1).key == ","
        land = self._land(start + 2) if is_a_part else None
        is_a_country = land and land[0] not in PROVINCE_NAMES and land[0] != "Canada"
        return (f"{self._at(start).typed}, {land[0]}", land[1]) if land and is_a_country else None

    def _land(self, index: int) -> tuple[str, int] | None:
        for length in (3, 2, 1):
            words, after = self._words[index : index + length], self._at(index + length)
            name = len(words) == length and land_name(" ".join(word.typed for word in words))
            is_word = words and words[0].key in GRAMMAR - {"the"} and not self._case_tells
            if name and after.key not in GENERICS and not (is_word and not after.is_mark):
                return name, index + length
        return None

    def mention(self, start: int, end: int, sure: bool) -> tuple[Mention, int]:
        """The name with what belongs to it, and where that ends."""
        name = " ".join(word.typed for word in self._words[start:end])
        after = self._at(end).key
        if after == "trail":
            return Mention(f"{name} {self._at(end).typed}", "trail"), end + 1
        if after == "fire" and name.lower() not in _NOT_A_FIRE_NAME:
            return Mention(name, "fire", sure=sure), end
        lead = self._at(start - 1 - (self._at(start - 1).key == "de"))
        if lead.key == "fire" and plain(lead.typed) in _FIRE_BEFORE_ITS_NAME:
            return Mention(name, "fire", sure=sure), end
        if qualifier := self._qualifier(end):
            name, end = f"{name}, {qualifier[0]}", qualifier[1]
        trail = TRAIL_KEYS.get(self._at(end + 2).key)
        if trail and (self._at(end).key, self._at(end + 1).key) == ("on", "the"):
            name += f" on the {trail.name}"  # which tells it from its namesakes
        return Mention(name, "name", sure=sure), end
