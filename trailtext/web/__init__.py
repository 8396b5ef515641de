"""What the `web` function serves."""
