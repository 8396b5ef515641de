"""Positions, distances and trail miles. Pure."""
