"""What to watch, and which changes are worth a text."""
