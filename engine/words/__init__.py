"""Definitions and rulings as sentences."""
