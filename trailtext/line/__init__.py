"""The SMS line: letting a text in, taking it to a brain, and getting the reply out."""
