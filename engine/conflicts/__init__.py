"""Conflicts that are paid for from an action pool: one file for each form, and what they share."""
