"""Whether a text sets, lists or ends a watch, and on what terms."""

import re
from typing import get_args

from trailtext.brains.rules.request import WatchWish
from trailtext.tools.watches import Every, WatchKind


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


_DAY = (
    r"(?:mon|tues?|wed(?:nes|s)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?(?! (?:lake|valley|peak))"
)
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DATE = (
    rf"{_MONTH} \d\d?(?:st|nd|rd|th)?|\d\d?(?:st|nd|rd|th)?(?: of)? {_MONTH}"
    r"|\d{4}-\d\d-\d\d|\d\d?/\d\d?(?:/\d\d+)?|\d\d?(?:st|nd|rd|th)"
)
_CLOCK = r"(?:\d\d?(?::\d\d)? ?[ap]\.?m|\d\d?:\d\d|noon|midnight)"
_PART = r"(?:morning|afternoon|evening|night)"
_WHEN = (
    rf"(?:the )?(?:end of (?:the )?)?(?:this |next )?"
    rf"(?:{_DAY}(?:,? (?:the )?(?:{_DATE}))?|{_DATE}|today|tonight|tomorrow|tmrw?|week(?:end)?)"
)
_UP_TO = r"(?:until|till?|thru|through|before)"
_UNTIL = _pattern(
    rf"\b{_UP_TO} (?P<day>{_WHEN}(?: {_PART}| (?:at )?{_CLOCK})?|{_CLOCK}(?: (?:on )?{_WHEN})?)\b"
    r"|\b(?:for(?: the)?(?: next)?|(?:(?:over|in|during) )?(?:the )?next) (?P<length>(?:\d{1,3} ?"
    r"|(?:an?|one|two|three|four|five|six|seven|ten) )(?:h|hrs?|hours?|d|days?|weeks?|months?))\b"
    r"|\b(?:for|over) (?:the next|a) (?P<one>day|week|month)\b"
    r"|\b(?:for |over )?(?:this|the) (?P<weekend>weekend|(?<=this )week)\b"
)
# Anything else after these words is an end that we cannot read, which the tool will say.
_UNREAD_UNTIL = _pattern(r"\b(?:until|till?) (?!further notice)([^,.;?!]{1,40})")
_EVERY = _pattern(
    rf"\b(?:(?:every|each) ?(?P<unit>day|{_PART}|am|hour|week|{_DAY})(?: (?P<part>{_PART}))?"
    rf"|(?:on )?(?P<plural>mornings|evenings|{_DAY}(?<=day)s)"
    r"|(?P<adverb>daily|nightly|weekly|hourly))\b"
)
_AT = _pattern(
    rf"(?:\b(?:at|by|around) |@ ?)?\b(?P<time>{_CLOCK}|(?<![\d.] )(?<!\.)0\d[0-5]\d)\b\.?"
    r"|(?:\b(?:at|by|around) |@ ?)(?P<hour>1?\d|2[0-3]|[1-9][03]0)(?: ?o'?clock)?\b"
    r"(?![.,/ -]?\d| ?(?:mi|km|[nt]\b|°))"
)

_ME = r"(?:me|us)"
_THINGS = r"(?:watch(?:es)?|alerts?|notifications?|reports?|updates|reminders?|forecasts)"
_ADJECTIVES = (
    r"(?:(?:my|the|all|of|that|this|those|daily|morning|weekly|fires?|weather|wx|custom"
    r"|(?:thunder)?storms?|lightning|closure) )*"
)
_ABROAD = (  # watches, in the other languages
    r"(?:(?:las?|los|mis?|les?|mes|mon|die|das|meine?|alle) )?"
    r"(?:alertas|vigilancias?|alertes|suivis?|abos?|alarme?)\b"
)
_ENDS = _pattern(
    r"\bunwatch\b|(?<!n't )(?<!dont )(?<!not )(?<!never )"
    r"\b(?:stop|end|cancel|quit|delete|remove|disable|no more|(?:turn|switch) off"
    r"|clear(?= my| all))"
    rf" {_ADJECTIVES}(?:{_THINGS}|watching|monitoring|(?:alerting|notifying|warning) {_ME}"
    r"|(?:(?<=daily )|(?<=morning ))(?:weather|forecast)|(?:weather|wx)(?: texts)?"
    r"(?=\W*$|,? (?:but|keep|please|pls|now)\b)"
    rf"|(?:sending|texting)(?: {_ME})? (?:about |the |daily )*(?:weather|fires?|alerts|updates))"
    rf"(?!\w)|^\W*(?:turn |switch )?{_ADJECTIVES}{_THINGS}(?: #?\d)? off\W*$"
    r"|\bno need to (?:keep )?watch(?:ing)?\b"
    rf"|^\W*(?:quitar?|cancelar?|desactivar?|arr[êe]te[rz]?|annule[rz]?|beende|stoppe) {_ABROAD}"
    rf"|^\W*{_ABROAD} (?:aus|beenden|stoppen)\W*$"
    rf"|\b(?:cancel|end|stop|delete|remove|turn off) {_ADJECTIVES}(?=one\b)"
    r"|\bcancel(?= (?:that|it)\W*$)"
    rf"|\bdon'?t (?:need|want) {_ADJECTIVES}(?:any more )?{_THINGS}\b"
)
# Where a wish to end a watch ends, and what they want to keep, or to know, begins.
_TURNS = _pattern(r"\b(?:but|keep|except)\b|[.;?!](?= )|, (?!(?:and )?\d)")
_DECLINES = _pattern(
    r"(?<!n't )(?<!dont )(?<!not )(?<!never )\b(?:(?P<firmly>stop|quit|no need to)|don'?t|do not)"
    rf" (?:keep )?(?:text|txt|messag|alert|notify|warn|send|updat)\w* {_ME}\b"
    r"(?!.*\b(?:unless|until|only|but|just|except|instead|maps?|pic\w*|images?)\b)"
)
_ANY_MORE = _pattern(r"\bany ?(?:more|longer)\b")
_LISTS = _pattern(
    r"^\W*(?:watches|watch ?list)\W*$|\bmy (?:\w+ )?(?:watches|alerts|reports|subscriptions)\b"
    r"|\b(?:list|show(?: me)?|what|which)(?: all| active| current| the)* watches\W*(?:$|do|are)"
    r"|\b(?:have|got) any watches\b|\b(?:what|which) alerts are (?:on|set)\W*$"
    r"|\b(?:what|which) (?:alerts|reports) (?:do|have) (?:i|we)\b"
    r"|\b(?:turn|switch|shut) (?:it|that|those|them) off\b"
    rf"|^\W*(?=m\w+ |vigil|suivis|abos){_ABROAD}\W*$"
    r"|\bam i (?:signed up|subscribed)\b"
    r"|\blist (?:all )?(?:alerts|reports)\W*$"
    r"|\b(?:are (?:you|u)|am i) (?:still )?watching\b|\bis my (?:\w+ )?(?:watch|alert) "
    r"(?:still )?(?:on|set|active)"
)
_LIST_BESIDE_MORE = _pattern(r"^\W*watches ?[.,;?!] (?=\w)|(?<=[.,;?!] )watches\W*$")
_HAPPENS = (
    r"starts?|breaks? out|(?:pops?|shows?|flares?) up|appears?|ignites?|changes?|happens?"
    r"|comes?|gets?|moves?|spreads?|approaches|reaches|closes"
)
_STORMS = (
    r"(?:thunder(?: ?storms?)?|t-?storms?|(?<!snow )(?<!winter )(?<!wind )(?<!dust )storms?"
    r"|lightning(?![- ](?:starts?|caused|sparks?|fires?))|tormentas?(?: el[ée]ctricas?)?|rayos"
    r"|orages?|gewitter\w*)(?! (?:lake|pass|creek|peak|river|mountain|ridge|king))"
)
_ORDER_ENDS = (
    r"(?:(?:is |has |gets |has been )?(?:lift(?:s|ed)|(?:re-?)?open(?:s|ed)?(?: again| up)?"
    r"|end(?:s|ed)|expire[sd]|rescinded)|is over|termine|levanten?|reabran?|(?:est |sera )?lev[ée]e"
    r"|prend fin|se termine|rouvre|endet|aufgehoben(?: wird| ist)?"
    r"|wieder (?:offen ist|[öo]e?ffnet))"
)
_SETS = _pattern(
    rf"\b(?:text|txt|message|msg|ping|update) {_ME} (?:if|when|whenever|as soon as|unless)\b"
    rf"|\b(?:alert|notify|warn) {_ME}(?: (?:if|when|whenever|of|about|to|on))?\b"
    rf"|\bsend {_ME} an? (?:text|message|msg|alert|warning) (?:if|when|whenever)\b"
    r"|\bav[ií]sa(?:me|nos) (?:si|cuando)\b|\bvigilar?\b"
    r"|\b(?:pr[ée]v(?:iens|enez)|avertis(?:sez)?|alertez?)[- ](?:moi|nous)"
    r"(?: (?:s'il y a|si|quand|lorsque|d[èe]s que|en cas d[e']))?"
    r"|\b(?:warne?|benachrichtige?|informiere?) (?:mich|uns),?(?: (?:wenn|falls|sobald|bei|vor))?\b"
    r"|\b(?:sag|gib) (?:mir |uns )?bescheid,? (?:wenn|falls|sobald)\b"
    rf"|\b(?:tell {_ME} (?:if|whenever|when(?= an?y? |.*\b{_ORDER_ENDS}\b))"
    rf"|(?:let {_ME} know|lmk) (?:if|when|of|about))"
    rf"\b(?=.*\b(?:{_HAPPENS}|new(?= fires)|a new|{_STORMS}|{_ORDER_ENDS})\b)"
    rf"|\bkeep {_ME} (?:posted|updated|informed)(?: (?:on|about|of))?\b"
    r"|\bkeep (?:an eye|watch) (?:on|out for|for)\b"
    r"|(?:^\W*|(?<=[.,;!?] )|\b(?:please|pls|you|u|and|start|keep) )(?:watch|monitor)(?:ing)?"
    r"(?: (?:out )?for| over)?\b(?! out| (?:says|shows|is|died|battery))"
    rf"|\b(?:set(?: up)?|start|add|create|turn on|subscribe(?: {_ME})? to|sign {_ME} up for"
    rf"|(?:want|send {_ME}|give {_ME})(?= an? | fire))"
    r" (?:an? )?(?:(?:wild)?fire )?(?:watch|alerts?)(?: (?:on|for))?\b"
    r"|\b(?:get|have|receive) alerts (?:for|about|of|on) (?=new)"
    r"|^\W*(?:wild)?fire (?:watch|alerts)\b(?!.*\?)|^\W*alerts on\b"
)
_NO_ORDER = _pattern(
    r"^\W*(?:is|are|does|do|did|will|has|why|how|what|should)\b"
    r"|\b(?:it'?s|been|had|see|any|were|was)\b|^\W*(?:daily|hourly|weekly)\b.*\?|^\W*hourly"
)
_SEND_ME = _pattern(rf"\b(?:text|send|give|message|update) {_ME}\b|\bupdates\b")
_OF_WEATHER = _pattern(r"\b(?:weather|wx|forecasts?)\b")
_OF_FIRES = _pattern(
    r"\b(?:(?:wild)?fires?|hot ?spots?|closures?|close[sd]|red flags?|incendios?|fuegos?"
    r"|incendies?|feux?|(?:wald)?br(?:and|ände|aende)n?|feuer|brennt)\b"
)
_OF_STORMS = _pattern(rf"\b{_STORMS}\b")
_AN_ORDER = r"(?:closures?(?: order)?|order|cierre|fermeture|sperrung)"
_A_TRAIL = r"(?:trail|pct|section \w|miles? [\d-]+|sendero|sentier|weg)"
_OF_AN_ORDERS_END = _pattern(
    rf"^(?=.*\b(?:{_AN_ORDER}|{_A_TRAIL}(?=.*(?:open|abra|ouvre|offen|ffnet)))\b)"
    rf"(?!.*\b(?:roads?|highway|hwy|ban|evac\w*|store|starts?|closes|new)\b).*\b{_ORDER_ENDS}\b"
)
_ORDER_WORDS = _pattern(rf"\b(?:{_AN_ORDER}|{_ORDER_ENDS})\b")
_OF_OTHER_THINGS = _pattern(
    r"\b(?:rain\w*|snow\w*|storms?|thunder\w*|lightning|winds?|temp\w*|freez\w+|aqi|air|smok\w+"
    r"|avalanches?|avy|bears?|weather|wx|forecasts?|she|he|they)\b(?! (?:lake|pass|creek|peak"
    r"|river))"
)
# But for an order's end, a watch tells of trouble, and never that it has passed.
_EASES = _pattern(
    r"\b(?:if|when|whenever|once|as soon as)\b(?!.*\b(?:starts?|closes|closer|new)\b).*"
    r"\b(?:lift(?:s|ed)|(?:re)?open(?:s|ed)?|ends|expires|clears|contained"
    r"|(?:is|it'?s|goes) (?:out|over|safe|clear))\b"
)
# What is left of "if a new fire starts" must not be read as a place.
_HAPPENINGS = _pattern(rf"\b(?:{_HAPPENS}|crosses|closer|red flag(?: warnings?)?)\b")
_FILLER = _pattern(
    r"\b(?:please|pls|thanks|now|all|any ?(?:more|longer)|everything|for me|i|about|if|when|a"
    r"|forecast)\b"
)
_OF_THE_WAY = _pattern(
    r"\b(?:ahead|up the trail|in front of (?:me|us)|adelante|por delante|devant|vor (?:mir|uns))\b"
    r"|\bnext \d+ ?(?:mi|km)"
)
_OF_THIS_SPOT = _pattern(r"\b(?:(?<!from )here|this (?:spot|place)|camp|aqu[ií]|ici|hier)\b")
# They say how a watch moves, or are another language's small words, and so name no place.
_NO_PLACE = _pattern(
    r"\b(?:as|while|wherever) (?:i|we) (?:walk|hike|move|go|am|are)\b|\b(?:and )?follow me\b"
    r"|\b(?:(?:m[áa]s )?adelante|por delante|devant(?: moi| nous)?|vor (?:mir|uns))\b"
    r"|\b(?:pr[èe]s|autour) de (?:moi|nous)\b|\bin (?:meiner|unserer|der) n(?:ä|ae?)he\b"
    r"|\b(?:se d[ée]clare|d[ée]marre|approche|ausbricht|droht|kommt)\b"
    r"|\bes(?=.* (?:gibt|brennt)\b)|\b(?:gibt|brennt)\b"
)


def take_watch(text: str) -> tuple[str, WatchWish | None]:
    """The text without the wish's own words, in which places may still be found."""
    original, text = text, re.sub(r"(?i)\bcloser than(?= \d)", "within", text.replace("’", "'"))
    if ending := _ENDS.search(text):
        turn = _TURNS.search(text, ending.end())
        wish, rest = (text[: turn.start()], text[turn.end() :]) if turn else (text, "")
        is_kept = turn and re.match(
            r"(?i)\W*(?:but )?(?:keep|leave|not|except)", text[turn.start() :]
        )
        return "" if is_kept else rest, _ending(wish, _ENDS.split(wish)[-1])
    every, sets = _EVERY.search(text), _SETS.search(text)
    kinds = _kinds(text)
    if (declined := _DECLINES.search(text)) and not _SETS.search(text, declined.end()):
        is_firm = declined["firmly"] or _ANY_MORE.search(text)
        about = re.split(r"[.?!]", text[declined.end() :])[0]
        if is_firm and (sets or every or _kinds(about)):
            return "", _ending(text, _HAPPENINGS.sub("", _EVERY.sub("", text[declined.end() :])))
        if sets or every:  # it may only narrow a watch, so they are shown how to end one
            return "", WatchWish("list")
    is_report = every and (
        sets or ((kinds or _SEND_ME.search(text)) and not _NO_ORDER.search(text))
    )
    if listed := _LIST_BESIDE_MORE.search(text):  # such as the position that vouches for it
        return text[: listed.start()] + text[listed.end() :], WatchWish("list")
    if _LISTS.search(text) and not is_report:
        return "", WatchWish("list")
    if not (sets or is_report):
        return original, None
    return _setting(text, every)


def _setting(text: str, every: re.Match[str] | None) -> tuple[str, WatchWish]:
    kinds = tuple(kind for kind in _kinds(text) if kind != ("storms" if every else "weather"))
    if every and _OF_STORMS.search(text) and "weather" not in kinds:
        kinds += ("weather",)
    if not every and _OF_AN_ORDERS_END.search(text):
        rest, until = _take_until(_SETS.sub(" , ", text))
        return _ORDER_WORDS.sub(" ", rest), WatchWish("set", kinds=("closure",), until=until)
    if (not kinds and _OF_OTHER_THINGS.search(text)) or _EASES.search(text):
        return _SETS.sub(" , tell me ", text), WatchWish("other")
    rest, until = _take_until(_SETS.sub(" , fires ", text))
    clock = _AT.search(rest) if every else None
    rest = _EVERY.sub(" ", _AT.sub(" ", rest, count=1) if clock else rest)
    rest = _NO_PLACE.sub(" ", _OF_STORMS.sub(" ", rest))
    return _HAPPENINGS.sub(" ", rest), WatchWish(
        "set",
        kinds=kinds or ("fires",),
        until=until,
        every=_every(every) if every else None,
        at=_at(clock, every) if every else None,
        ahead=bool(_OF_THE_WAY.search(text)),
        stays=bool(_OF_THIS_SPOT.search(text)),
        asks_more=not every and bool(_OF_OTHER_THINGS.search(_OF_STORMS.sub("", text))),
        is_vague=not kinds,
    )


def other_time(text: str) -> str | None:
    found = re.search(rf"(?i)\b(?:make|change|move) (?:it|that) (?:to )?({_CLOCK})", text)
    return found[1] if found else None


def _kinds(text: str) -> tuple[WatchKind, ...]:
    cues: dict[WatchKind, re.Pattern[str]] = {
        "fires": _OF_FIRES,
        "storms": _OF_STORMS,
        "weather": _OF_WEATHER,
    }
    return tuple(kind for kind, cue in cues.items() if cue.search(text))


def _ending(text: str, about: str) -> WatchWish:
    numbers = tuple(
        map(
            int, re.findall(r"(?<![\d.:-])(?<!at )(?<!mile )\b\d\b(?![.:-]?\d| ?[ap]m|\s?mi)", text)
        )
    )
    kinds = _kinds(text) or (("weather",) if re.search(r"(?i)daily|morning|report", text) else ())
    if re.search(r"(?i)\bclosure (?:watch|alert)", text):
        kinds = ("closure",)
    rest = _FILLER.sub("", about)
    return WatchWish("end", kinds=kinds, numbers=numbers, about=" ".join(re.findall(r"\w+", rest)))


def _take_until(text: str) -> tuple[str, str | None]:
    if found := _UNTIL.search(text):
        until = f"1 {found['one']}" if found["one"] else found[found.lastgroup or 0]
    elif found := _UNREAD_UNTIL.search(text):
        until = found[1]
    else:
        return text, None
    return f"{text[: found.start()]} {text[found.end() :]}", until


def _every(found: re.Match[str]) -> Every:
    word = (found["unit"] or found["plural"] or found["adverb"]).lower()
    if word.startswith("hour"):
        return "hour"
    start = "mon" if word.startswith("week") else word[:3]
    days: tuple[Every, ...] = get_args(Every)
    return next((day for day in days if day.startswith(start)), "day")


def _at(clock: re.Match[str] | None, every: re.Match[str]) -> str | None:
    """The 7 of "every evening at 7" is 7pm."""
    is_late = re.search(r"(?i)afternoon|evening|night", every[0])
    if clock is None:
        return ("afternoon" if "afternoon" in every[0].lower() else "evening") if is_late else None
    given = clock["time"] or clock["hour"]
    bare = re.fullmatch(r"([1-9]|1[01]):?(\d\d)?", given)
    return f"{bare[1]}:{bare[2] or '00'}pm" if bare and is_late else given
