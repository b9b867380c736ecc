"""Definitions: what a world is made of. Each rejects keys that it does not know."""
