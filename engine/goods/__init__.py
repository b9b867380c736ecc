"""Gear and money changing hands."""
