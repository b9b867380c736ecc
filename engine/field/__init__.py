"""The field of a fight: who is on it, where they stand, and what each has left of their turn."""
