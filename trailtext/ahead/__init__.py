"""What is next along a trail, and the walk to a place on it."""
