"""Map layers, their packed geometry, the queue they wait in, and saved maps."""
