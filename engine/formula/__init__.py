"""One small language for dice and formulas: parsed once, evaluated often, never passed to `eval`."""

from .evaluate import Draw, Read, Thrown
from .formula import Formula, split_comment
from .odds import Odds, odds_of
from .tree import FormulaError, Number

__all__ = ["Draw", "Formula", "FormulaError", "Number", "Odds", "Read", "Thrown", "odds_of", "split_comment"]
