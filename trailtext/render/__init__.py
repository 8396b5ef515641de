"""Drawing layers over a base map."""
