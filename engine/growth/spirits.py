"""Writing, earning and spending Spirits."""

from ..commands import WriteSpirits
from ..effects import tracks
from ..referee import Referee
from ..rules.spirits import Spirits
from ..rules.system import System
from ..rulings import Refused, Told
from ..sheet.pools import purse
from ..sheet.situation import Situation
from ..words.plain import listed


def rules_for(system: System, *named: str | None) -> Spirits:
    if system.spirits is None:
        raise Refused("no_spirits", "heroes have no Spirits in this world")
    for track in named:
        if track is not None and track not in system.spirits.tracks:
            known = listed(system.spirits.tracks, "or")
            raise Refused("no_such_spirit", f"there is no {system.spirits.name} “{track}”: pick {known}")
    return system.spirits


def words_of(situation: Situation, who: str, track: str) -> str:
    """Empty until it is written."""
    rules = rules_for(situation.system)
    if track == rules.shared:
        return situation.state.motto or rules.motto or ""
    return situation.state.actors[who].spirits.get(track, "")


def called(situation: Situation, who: str, track: str) -> str:
    return words_of(situation, who, track) or situation.system.track[track].name


def write(referee: Referee, command: WriteSpirits) -> None:
    who, rules = command.who, rules_for(referee.system, *command.words)
    changed = {track: text for track, text in command.words.items() if text != words_of(referee, who, track)}
    if not changed:
        raise Refused("no_change", "those are the words already")
    if referee.fight_of(who) is not None:
        raise Refused("in_fight", "that must wait until the fight is over")
    referee.open("growth", f"Writes a {rules.name}", who, subject="spirits")
    for track, text in changed.items():
        if track == rules.shared:
            referee.change(motto=text)
        else:
            referee.change_actor(who, spirits={**referee.state.actors[who].spirits, track: text})
        referee.note(Told(voice="note", text=f"{referee.system.track[track].name}: “{text}”"))


def earn(referee: Referee, who: str, track: str, amount: int) -> None:
    """A point in the shared one is a point for everyone."""
    for hero in referee.heroes() if track == rules_for(referee.system).shared else (who,):
        tracks.move(referee, hero, track, "+", amount)


def check_can_pay(situation: Situation, who: str, cost: int, what: str) -> None:
    rules, points = rules_for(situation.system), purse(situation.sheet(who))
    if rules.most_cost is not None and cost > rules.most_cost:
        raise Refused("over_limit", f"{what} would cost {cost}, and no one advance can cost over {rules.most_cost}")
    if cost > points:
        raise Refused(
            "cannot_pay", f"{what} takes {cost} {rules.name} point{'s' * (cost != 1)}, and they have {points}"
        )


def pay(referee: Referee, who: str, cost: int, first: str | None) -> None:
    """From the one that is named, and then from the fullest. A ruling must be open, and they must have enough."""
    rules, has = rules_for(referee.system, first), referee.state.actors[who].tracks
    for track in sorted(rules.tracks, key=lambda track: (track != first, -has.get(track, 0))):
        taken = min(cost, has.get(track, 0))
        tracks.move(referee, who, track, "-", taken)
        cost -= taken
    referee.close_bill()
