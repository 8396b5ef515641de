"""A check-in on the line: the OK, what a turn changes, and the texts that it owes."""
