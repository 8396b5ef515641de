"""The rule brain: understands the common requests with no model, and answers from templates."""
