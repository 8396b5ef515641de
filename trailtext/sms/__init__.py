"""A text in, and a reply out."""
