"""How each effect changes the state."""
