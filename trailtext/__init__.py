"""TrailText's library. It knows nothing of Lambda events or the command line."""
