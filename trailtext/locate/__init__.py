"""From words to a place: positions, links, trail miles and names."""
