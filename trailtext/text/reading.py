"""Parting what a hiker typed from what their satellite messenger appended."""

import re
from typing import Literal

from pydantic import BaseModel, ConfigDict

from trailtext.domain.extent import Point
from trailtext.text.emergency import emergency_language

Device = Literal["inreach", "zoleo"]

_LATITUDE = r"(?P<latitude>[-+−]?\d{1,3}(?:\.\d{1,15})?)"
_LONGITUDE = r"(?P<longitude>[-+−]?\d{1,3}(?:\.\d{1,15})?)"

_LINK = re.compile(
    r"(?:https?://)?(?:www\.)?(?:(?:inreachlink\.com|\binr\.ch|(?P<zoleo>sms2zoleo\.com))/[\w-]*"
    r"|(?:\b\w{2,4}\.)?(?:explore|inreach)\.garmin\.com/textmessage/[\w/?&=%.@+-]+"
    r"|messenger\.garmin\.com/(?:r\?|web/reply/)[\w/?&=%.@+-]*[\w-])",
    re.IGNORECASE,
)
_NAME = r"-\s(?P<name>[^\W\d][\w.'’-]*(?: [\w.'’-]+){0,3})"
_SIGNATURE = re.compile(rf"\s*{_NAME}\s*(?=$|[(\[])")
_BRACKETED_POSITION = re.compile(rf"\s*\(\s*{_LATITUDE},\s*{_LONGITUDE}\s*\)")
_CUT_POSITION = re.compile(r"\s*\([-+−\d., ]*$")  # its last figure may be missing digits
_SENT_FROM = re.compile(
    rf"\s*(?:[^\n]{{1,60}} sent this message from:?\s*)?Lat:? {_LATITUDE},? Lon:? {_LONGITUDE}"
)
_CHECK_IN = re.compile(
    rf"(?:\b(?:my|the) )?(?:current )?\blocation(?: is|:) {_LATITUDE}, ?{_LONGITUDE}"
    r"\.?\s*(?:map(?: link)?:?\s*)?$",
    re.IGNORECASE,
)
_BOILERPLATE = re.compile(
    r"View the location or send a reply to [^:\n]{1,60}:"
    r"|Do not reply directly to this message\.?"
    r"|This message was sent to you using the inReach[^.]{0,80}\.?"
    r"|To learn more, visit \S{0,30}garmin\.com\S*"
)
_SENT_WITH = re.compile(
    r"(?:- )?\bsent (?:from|via|using|with) (?:my )?(?:(?:garmin )?inreach|(?P<zoleo>zoleo))\W*$",
    re.IGNORECASE,
)


class Reading(BaseModel):
    """`position` is where the device is. A position that the hiker typed stays in `text`."""

    model_config = ConfigDict(frozen=True)

    text: str
    device: Device | None = None
    position: Point | None = None
    link: str | None = None  # worth following only when there is no `position`


def read_text(body: str) -> Reading:
    reading = Reading(text=body)
    # The joined parts of a split text may each have brought a tail. The last position is kept.
    while tail := _take_tail(reading.text):
        reading = tail.model_copy(update={"position": tail.position or reading.position})
    text, device = reading.text, reading.device
    if sent_with := _SENT_WITH.search(text):
        text, device = text[: sent_with.start()], "zoleo" if sent_with["zoleo"] else "inreach"
    text = _BOILERPLATE.sub("", text).strip()
    return Reading(text=text, device=device, position=reading.position, link=reading.link)


def _take_tail(text: str) -> Reading | None:
    link = _LINK.search(text)
    if not link:
        return None
    before, after = text[: link.start()], _without_signature(text[link.end() :])
    if stated := _BRACKETED_POSITION.match(after) or _SENT_FROM.match(after):
        after = _without_signature(after[stated.end() :])
    elif _CUT_POSITION.match(after):
        after = ""
    elif link["zoleo"] and (stated := _CHECK_IN.search(before)):
        before = before[: stated.start()]
    return Reading(
        text=f"{before.rstrip()} {after.lstrip('. ')}",
        device="zoleo" if link["zoleo"] else "inreach",
        position=_position(stated) if stated else None,
        link=None if link[0].endswith("/") else link[0],
    )


def _without_signature(after: str) -> str:
    signature = _SIGNATURE.match(after)
    if not signature or emergency_language(signature["name"]):
        return after
    return after[signature.end() :]


def _position(stated: re.Match[str]) -> Point | None:
    latitude, longitude = (float(stated[n].replace("−", "-")) for n in ("latitude", "longitude"))
    if abs(latitude) > 90 or abs(longitude) > 180 or latitude == longitude == 0:  # 0, 0 is no fix
        return None
    return Point(latitude=latitude, longitude=longitude)
