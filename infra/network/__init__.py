"""Building the trail network from OpenStreetMap, ahead of any text."""
