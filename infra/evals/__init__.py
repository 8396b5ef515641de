"""Conversations on the demo scene, and how replies to them are scored."""
