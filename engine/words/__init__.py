"""Numbers, formulas and rulings in words."""
