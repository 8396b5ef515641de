"""Modules that are run inside the sandbox, and so keep to its subset of Python."""
