"""Scenarios: a cast, steps and expected values, run through the same commands as play."""

from .run import Rehearsal, ScenarioError, rehearse
from .scenario import Scenario

__all__ = ["Rehearsal", "Scenario", "ScenarioError", "rehearse"]
