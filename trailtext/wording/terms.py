"""What the terms in our replies mean, each under a pattern that finds it in a question."""

from trailtext.domain.phrase import Phrase

MEANINGS = {
    "red flag": Phrase(
        "A Red Flag Warning means that wind, heat and dryness could spread a fire fast. "
        "Light no fire."
    ),
    "hotspot": Phrase(
        "Hotspots are heat that a satellite saw outside every mapped fire. It may be a new fire."
    ),
    "contain": Phrase(
        "Contained is the share of a fire's edge that crews expect to hold. "
        "A contained fire may still burn."
    ),
    "save|store|keep|track|sell|share": Phrase(
        "Your texts and position are kept for a time, to answer you. Text FORGET to erase them."
    ),
    "data|info": Phrase(
        "Fires are from the US interagency feeds, hotspots from NASA, closures from the Forest "
        "Service and weather from the NWS."
    ),
    "aqi": Phrase(
        "AQI rates the air: over 100 is unhealthy for children and people with asthma, "
        "and over 150 for everyone."
    ),
}
