"""From the outbox to the carrier."""
