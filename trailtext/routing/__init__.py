"""Walking the mapped trails: ways out, and what is ahead."""
