"""Whom an ability touches."""

from ..commands import TYPICAL, Use
from ..field.ground import distance
from ..referee import Referee
from ..rules.ability import Ability
from ..rules.system import Tier
from ..rulings import Refused, Told
from ..sheet.make_up import Given
from ..sheet.sheet import Sheet
from ..sheet.situation import Situation
from ..state import Actor, Side
from ..words.plain import listed, mid_sentence

MAX_TARGETS = 100


def reach(sheet: Sheet, ability: Ability, given: Given) -> int:
    """How many it can touch at most."""
    formula = ability.reach or ability.strikes
    if formula is not None:
        return min(max(sheet.whole(formula, given), 1), MAX_TARGETS)
    return sheet.system.powers.area_reach if ability.aim == "area" else 1


def side_aimed_at(situation: Situation, command: Use) -> Side | None:
    """That of the first target named. Someone with no sheet counts as a foe."""
    if not command.targets:
        return None
    first = situation.state.actors.get(command.targets[0])
    return first.side if first else "foe"


def pick_targets(referee: Referee, command: Use, ability: Ability, given: Given) -> list[str]:
    """One entry for each time that the ability resolves: a target comes up again for each further strike."""
    if ability.aim == "self":
        return [command.who]
    if len(command.targets) > MAX_TARGETS:
        raise Refused("over_limit", f"at most {MAX_TARGETS} targets can be named")
    sheet = referee.sheet(command.who)
    named = [_find(referee, sheet, name) for name in command.targets or _unnamed(referee, command.who, ability)]
    if ability.others_only and command.who in named:
        raise Refused("needs_another", f"{ability.name} is for someone else in the party")
    # Strikes can be shared out by naming someone twice. Nothing else lands twice for that.
    named = named if ability.strikes else list(dict.fromkeys(named))
    limit = reach(sheet, ability, given)
    targets = named[:limit]
    left_out = [referee.sheet(who).actor.name for who in dict.fromkeys(named[limit:]) if who not in targets]
    if left_out:
        names = listed([mid_sentence(name) for name in left_out])
        referee.note(Told(voice="note", text=f"It reaches {limit} at most, so not {names}."))
    if ability.strikes is None:
        return targets
    strikes = min(max(sheet.whole(ability.strikes, given), 1), MAX_TARGETS)
    return [targets[strike % len(targets)] for strike in range(strikes)]


def _unnamed(referee: Referee, who: str, ability: Ability) -> list[str]:
    if ability.aim == "ally":
        others = [hero for hero in referee.heroes() if hero != who and not referee.sheet(hero).is_down]
        return others[:1] if ability.others_only and others else [who]
    foes = sorted(referee.enemies(who), key=lambda foe: (referee.sheet(foe).is_down, distance(referee, who, foe)))
    beside = [foe for foe in foes if distance(referee, foes[0], foe) == 0]
    return beside[: None if ability.aim == "area" else 1] or [TYPICAL]


def _find(referee: Referee, user: Sheet, name: str) -> str:
    if name == TYPICAL and name not in referee.state.actors:
        return _stand_in(referee, user)
    target = referee.sheet(name)
    if (referee.adventure is not None or target.actor.out) and name not in referee.present():
        raise Refused("not_here", f"{target.actor.name} is not here")
    return name


def _stand_in(referee: Referee, user: Sheet) -> str:
    tiers = [tier for tier in referee.system.tiers if tier.level <= user.actor.level]
    tier = max(tiers, key=lambda tier: tier.level, default=Tier(name="A typical foe"))
    number = 1 + sum(actor.typical for actor in referee.state.actors.values())
    foe = Actor(
        id=f"{TYPICAL}-{number}",
        name=tier.name if number == 1 else f"{tier.name} ({number})",
        side="foe",
        typical=True,
        level=tier.level,
        stats=tier.stats,
        max=tier.max,
        tracks=tier.max,
    )
    referee.change(actors={**referee.state.actors, foe.id: foe})
    return foe.id
