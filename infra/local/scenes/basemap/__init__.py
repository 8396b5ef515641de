"""Base tiles shaded from a scene's terrain, water and places."""
