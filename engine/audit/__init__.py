"""Checks that a world holds together: every id and `@name` exists, and every scene can be reached."""

from .findings import Problem
from .shape import explain, spell_out
from .world import audit, audit_additions, audit_effects

__all__ = ["Problem", "audit", "audit_additions", "audit_effects", "explain", "spell_out"]
