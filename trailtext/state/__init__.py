"""What is remembered between texts."""
