"""A map's layers as a file for other programs."""
