"""A hiker's route file as one line with miles. Start at `course`."""
