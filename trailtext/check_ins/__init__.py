"""Check-ins: a promise to text OK by a time, and what followers are told if it is not kept."""
