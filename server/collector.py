"""Python's garbage collector, set for a process that lasts."""

import gc


def collect_seldom() -> None:
    """Worlds are large and last, and by default the collector spends a tenth of the time walking them."""
    gc.freeze()
    gc.set_threshold(50_000, 10, 20)
