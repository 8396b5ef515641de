"""The Claude brain: the tool loop, its prompts, and the calls to the API."""
