"""A follower asks about a hiker. The service answers, so no model is shown the position."""
