"""A pool's conflict in the terminal."""

from ..views.conflicts import ConflictView
from .output import say


def show_conflict(view: ConflictView) -> None:
    progress = view.progress and f"{view.progress[0]} of {view.progress[1]} successes"
    say(" · ".join(filter(None, (view.title, view.kind, view.when, progress))), "bold red")
    for person in view.people:
        facts = (
            person.out or (person.pool is not None and f"pool {person.pool}/{person.most}"),
            person.health,
            person.momentum and "momentum",
            person.has_dropped and "die is down",
            person.goal and f"{person.goal.total} of {person.goal.successes} successes",
            *person.conditions,
            *person.declared,
        )
        say(
            f"{'▶' if person.is_up else ' '} {person.name}: {' · '.join(str(each) for each in facts if each)}".rstrip(
                ": "
            )
        )
    say(view.prompt + " /act NAME N spends fewer dice." * (bool(view.moves) and view.form != "event"), "bold")
