"""What the carriers' registration form asks, answered with what the stack sends and shows."""

import re
from collections.abc import Mapping

from trailtext.clock import real_now
from trailtext.sms.inbound.keywords import Keyword
from trailtext.sms.operator import Operator
from trailtext.wording.voice import Voice

_CONTACT = re.compile(r"\w@\w|\w\.[a-z]{2,}\b|\d{3}\W{0,2}\d{4}")
# The demo's answer to "fires near Snoqualmie Pass". The fire is invented.
SAMPLE_ANSWER = (
    "Alder Fire 5.4mi NE of Snoqualmie Pass, WA, crosses PCT mi 2408-2411 "
    "(1,200 acres, 10% contained, mapped 9h ago). Closed: PCT mi 2402-2425."
)


def required_reply(keyword: Keyword, parameters: Mapping[str, str]) -> str:
    operator = Operator(brand=parameters["Brand"], support=parameters["Support"])
    texts = operator.reply_to(keyword, Voice(real_now()))
    return " ".join(re.sub(r"^\d/\d ", "", text) for text in texts)


def names_a_contact(text: str) -> bool:
    return _CONTACT.search(text) is not None


def support_fault(parameters: Mapping[str, str]) -> str | None:
    """Why a carrier would refuse the HELP reply, or a hiker could not use it."""
    support = parameters["Support"].strip()
    if not names_a_contact(support):
        return "HELP names no email address, web address or phone number, which carriers require."
    if support not in required_reply(Keyword.HELP, parameters):
        return "The support contact has characters that a text changes."
    return None


def form_answers(parameters: Mapping[str, str], site: str) -> dict[str, str]:
    brand, number = parameters["Brand"], parameters.get("PhoneNumber", "the number")
    started, helped = (required_reply(one, parameters) for one in (Keyword.START, Keyword.HELP))
    fault = support_fault(parameters)
    return {
        "Brand": brand,
        "Support contact": f"NONE. {fault} Give --support." if fault else parameters["Support"],
        "Website": site,
        "Terms": f"{site}terms",
        "Privacy policy": f"{site}privacy",
        "Use case": (
            f"Customer care. People text {brand} questions about wildfires, trail closures and "
            "weather, and get automatic answers and maps. They may ask for updates about a place, "
            "for up to 30 days. It sends no marketing, and is not an emergency service."
        ),
        "How people opt in": (
            f"By texting START, or a question, to {number}. {site}join gives the number, the "
            "message frequency, the rates notice, HELP, STOP and links to the terms and privacy "
            "policy. The opt-in reply answers START, or follows a request for updates."
        ),
        "Opt-in reply": started,
        "HELP reply": helped,
        "STOP reply": required_reply(Keyword.STOP, parameters),
        "Sample 1": started,
        "Sample 2": helped,
        "Sample 3": SAMPLE_ANSWER,
        "Links in messages": f"Yes: to maps and route uploads, under {site}",
    }
