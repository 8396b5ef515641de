"""Tool results as sentences. Pure, so that a reply and an alert can put things the same way."""
