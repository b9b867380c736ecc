"""What the tests of invention share."""

from support import answer, call

WISH = {"name": "Ice lance", "wish": "I hurl a long spear of ice at one enemy."}
SHOWN = {"kind": "show", "text": "The river freezes over."}


def lance(dice=3, slot=1, *more, **changes):
    return {
        "description": "A spear of ice leaps from your hand.",
        "when": "Hurling a long spear of ice at one enemy",
        "cost": [{"slot": slot}],
        "target": "one",
        "range": 60,
        "use": {"mode": "attack"},
        "onHit": [{"kind": "damage", "amount": f"{dice}d6", "type": "cold"}, *more],
        **changes,
    }


def written(draft):
    return answer(call("write_ability", **draft))


def level_up(party, *seats):
    """Gives each a level, and with it a pick."""
    party.host.order("milestone")
    for seat in seats:
        seat.say("/level")


def picks_left(seat):
    return sum(pool["left"] for pool in seat.get("growth")["pools"])
