"""What is burning or closed around a place, as facts and as layers."""
