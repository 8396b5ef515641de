"""From the carrier's notification to a reply in the outbox."""
