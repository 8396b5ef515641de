"""Holds a draft to what the tools found, before it is sent."""
