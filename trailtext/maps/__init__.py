"""From queued layers to a saved picture."""
