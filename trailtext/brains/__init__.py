"""The two brains, and the turn that takes a text to its reply."""
