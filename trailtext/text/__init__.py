"""Reading and shaping the text of a message. Pure."""
