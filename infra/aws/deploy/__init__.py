"""`trailtext deploy`: from a clone and a registered number to a working line."""
