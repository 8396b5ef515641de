"""Reading a text, shaping a reply, and the carriers that take it."""
