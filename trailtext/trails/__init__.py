"""The trails that we know, and a hiker's own route files."""
