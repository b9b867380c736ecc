"""Play outside a fight: scenes, rests, and the rule cards that answer what happens."""
