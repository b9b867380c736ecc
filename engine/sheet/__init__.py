"""A character's numbers, each able to say where it came from."""
