"""The `trailtext` command."""
