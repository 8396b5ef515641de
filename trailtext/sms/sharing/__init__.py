"""A hiker shares their position, and someone at home follows it."""
