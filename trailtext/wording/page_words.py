"""What a map's page says of its own, around the reply's facts."""

from trailtext.domain.phrase import Phrase

NOT_LIVE = Phrase("{label}: not live data")
NOT_RESCUE = Phrase("{brand} is not a rescue service. In an emergency use SOS or call 911.")
MADE = Phrase("Made {age} ago. This page is not updated.")
MADE_LONG_AGO = Phrase("This was made {age} ago and is not updated. Text again for the latest.")
AGES = Phrase("Age of the data")
AGE = Phrase("{age} old")
MAY_LAG = Phrase("A fire's outline can be much older than its feed, and a new fire can be missing.")
DOWNLOAD = Phrase("Download the layers (GeoJSON)")
CREDITS = Phrase("Credits")
