"""Whether a new ability is fair, judged from the world's own data.

- `check_draft(world, data)`: the `Ability`, or a list of sentences that say what is wrong with it.
- `peers(world, level, kind, like)`: three of the world's abilities near a level, the most alike first.
- `appraise(world, ability, beside)`: an `Appraisal`. A world's first takes seconds, so keep it off an event loop.

`world` is both what is compared with and what a loop could run through. Abilities that heroes invented go in
`beside`, so that they count for loops and never raise the bar.
"""

from .drafts import check_draft
from .judging import appraise
from .likeness import peers
from .report import Appraisal, Weighed

__all__ = ["Appraisal", "Weighed", "appraise", "check_draft", "peers"]
