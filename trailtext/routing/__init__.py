"""The network of mapped trails and roads, and the ways out by it."""
