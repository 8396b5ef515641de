"""The SAM template, and building and deploying it."""
