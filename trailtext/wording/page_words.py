"""What a map's page says of its own, around the reply's facts."""

from trailtext.domain.phrase import Phrase

NOT_LIVE = Phrase("{label}: not live data")
NOT_RESCUE = Phrase("{brand} is not a rescue service. In an emergency use SOS or call 911.")
MADE = Phrase("Made {age} ago. This page is not updated.")
MADE_LONG_AGO = Phrase("This was made {age} ago and is not updated. Text again for the latest.")
WRITTEN = Phrase("As of {time}, {age} ago. Ages and days below count from then.")
THEN = Phrase("As of {age} ago:")
AGES = Phrase("Age of the data")
AGE = Phrase("{age} old")
MAY_LAG = Phrase("A fire's outline can be much older than its feed, and a new fire can be missing.")
DOWNLOAD = Phrase("Download the layers (GeoJSON)")
DOWNLOAD_KML = Phrase("Download for CalTopo or Gaia GPS (KML)")
CREDITS = Phrase("Credits")

# A follower's page
LAST_POSITION = Phrase("Last position: {position}, sent {age} ago.")
HAS_MOVED = Phrase(
    "This position is newer than the answer and map below. Text WHERE for the hazards near it."
)
ASKED = Phrase("The answer is from {age} ago, and its ages count from then. It is not updated.")
MAP_OF_THE_HIKER = Phrase("Map of the hiker's position and the fires near it")
IF_WORRIED = Phrase("If you are worried")
WHOM_TO_CALL = Phrase(
    "A position comes only when they text one, so an old one is usually no signal or a dead "
    "battery. If they are overdue or in danger, call 911 and give this position and its age."
)
KEEP_THE_LINK = Phrase(
    "Anyone with this link can see it, for 12 hours or until the following ends."
)
