"""A table's updates, as the pieces of HTML that one open page lacks."""

from collections.abc import Mapping

from ..play.party_views import MessageView
from ..play.views import Standing, TurnView, Update
from .render import fragment, in_order, new_request_id


class LivePage:
    def __init__(self, viewer: Mapping[str, object]) -> None:
        self._viewer = viewer
        self._sheet: object = None

    def changes(self, update: Update) -> dict[str, object]:
        """The sheet is most of the page. While it stands, the script is only told how to keep its buttons current."""
        now, entries = update.standing, [self._entry(each) for each in in_order(update)]
        if now is None:
            return {"entries": entries, "parts": [], "buttons": None}
        before, self._sheet = self._sheet, _sheet_of(now)
        stands = before is not None and before == self._sheet
        parts = ("vitals", "next", "voice", "drawer_foot" if stands else "drawer")
        return {
            "entries": entries,
            "parts": [fragment(f"parts/{part}.html", now=now, voice="", **self._viewer) for part in parts],
            "buttons": {"busy": now.busy, "request_id": new_request_id()} if stands else None,
        }

    def _entry(self, item: TurnView | MessageView) -> dict[str, object]:
        if isinstance(item, MessageView):
            return {"turn": None, "html": fragment("parts/message.html", message=item)}
        html = None if item.undone else fragment("parts/turn.html", turn=item, **self._viewer)
        return {"turn": item.number, "html": html}


def _sheet_of(now: Standing) -> object:
    """All that a player's drawer is drawn from. The GM's desk reads more, and is always drawn."""
    people = [(p.id, p.name, p.side, p.is_hero, p.out, p.is_down, p.health == "down") for p in now.scene.people]
    return None if now.desk else (now.sheet, people, {*now.scene.foes}, now.scene.fight is None, now.seat.hero)
