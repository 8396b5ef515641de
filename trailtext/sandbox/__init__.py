"""Runs the model's Python against the tools, so that bulk data stays out of its context."""
