"""Weather, air and avalanche danger."""
