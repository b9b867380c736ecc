"""Exact odds for someone in a situation. Nothing is rolled, paid or changed.

- `check_odds(situation, Attempt(...))`: the chance of each outcome of a check.
- `use_odds(situation, Use(...))`: the chance that an ability or a weapon lands, and what it deals or heals.
- `Spread.of(odds)`: a formula's `Odds` as a serialisable value.

They take the commands that would do the thing, and raise `Refused` or `FormulaError` with the cause.
"""

from .checks import CheckOdds, check_odds
from .spread import Spread
from .uses import UseOdds, use_odds

__all__ = ["CheckOdds", "Spread", "UseOdds", "check_odds", "use_odds"]
