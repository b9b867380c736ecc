"""Gaining abilities: by a pick, from a teacher or the GM, and from a class or a people."""

from collections.abc import Generator, Iterable
from contextlib import contextmanager
from functools import partial

from ..commands import Learn
from ..effects.conditions import fit_tracks, track_step
from ..effects.tracks import is_slotted
from ..referee import Referee
from ..rules.ability import Ability
from ..rulings import Refused, Told
from ..sheet.pools import cost_in
from ..sheet.sheet import Sheet
from ..words.plain import sentence
from . import allowance, gates, ledger, locks, spirits


@contextmanager
def growing(referee: Referee, who: str) -> Generator[None]:
    """What a lasting change adds to a maximum, it adds to the track."""
    sheet = referee.sheet(who)
    before = {
        track.id: sheet.maximum(track.id) for track in referee.system.tracks if track.starts == "full" and track.grows
    }
    yield
    for track, old in before.items():
        sheet = referee.sheet(who)
        limit, value = sheet.maximum(track), sheet.actor.tracks.get(track, 0)
        is_health = referee.system.health is not None and track == referee.system.health.track
        # It is no cure for someone who is down.
        if limit is not None and old is not None and limit > old and (value or not old or not is_health):
            referee.change_actor(who, tracks={**sheet.actor.tracks, track: value + limit - old})
            referee.note(track_step(referee, who, track, value, value + limit - old, limit))
    fit_tracks(referee, who)


def check_at_leisure(referee: Referee, who: str) -> None:
    sheet = referee.sheet(who)
    if sheet.is_gone:
        raise Refused("cannot_act", f"{sheet.actor.name} is past that")
    if referee.fight_of(who) is not None:
        raise Refused("in_fight", "that must wait until the fight is over")


def learn(referee: Referee, command: Learn) -> None:
    who, sheet = command.who, gates.bare(referee.sheet(command.who))
    ability = referee.world.ability.get(command.ability)
    if ability is None:
        raise Refused("no_such_ability", f"“{command.ability}” is none of this world's {sheet.system.powers.called}")
    source = "teacher" if command.source == "story" else command.source
    if command.mirrored or ledger.ledger_for(sheet, ability):
        _acquire(referee, command, sheet, ability, source)
        return
    gates.check_ability(sheet, ability, source)
    if command.source == "pick" and ability.lock is not None:
        _check_may_pick(referee, sheet)
        gates.pool_for(sheet, ability, command.pool)  # so that nothing is asked in vain
    rank = sheet.actor.knows.get(ability.id, 0) + 1
    locked = locks.choose(referee, who, ability, rank, command.locks, partial(_can_lock, sheet, ability, command))
    if command.source == "story" and not command.waived:
        allowance.draw_on(referee, who, "lessons", 1, f"teaching {ability.name}")
    teacher = f"Taught by {command.teacher}." if command.teacher else ""
    referee.open("growth", f"Learns {ability.name}", who, subject=ability.id, description=teacher)
    if command.source == "pick":
        attuned = _attuned(ability, referee.sheet(who).actor.locks.get(ability.id, ()))
        spend_pick(referee, sheet, attuned, command.pool, command.spirit)
    with growing(referee, who):
        gain(referee, who, ability)
    locks.note(referee, ability, locked)


def _attuned(ability: Ability, locked: Iterable[str]) -> Ability:
    """As a pick sees it, once its locks are made."""
    if ability.lock is None:
        return ability
    gained = (name for name in locked if name in ability.lock.affinities)
    return ability.model_copy(update={"affinities": (*ability.affinities, *gained), "lock": None})


def locks_open(sheet: Sheet, ability: Ability, *, by_pick: bool) -> dict[str, str]:
    """What its next rank would have them choose among."""
    lock, made = ability.lock, sheet.actor.locks.get(ability.id, ())
    if lock is None or lock.count(sheet.actor.knows.get(ability.id, 0) + 1) <= len(made):
        return {}
    command = Learn(who=sheet.actor.id, ability=ability.id, source="pick" if by_pick else "gm")
    options = lock.names(sheet.system.powers.affinity).items()
    return {name: title for name, title in options if name not in made and _can_lock(sheet, ability, command, name)}


def _can_lock(sheet: Sheet, ability: Ability, command: Learn, option: str) -> bool:
    try:
        gates.pool_for(sheet, _attuned(ability, (*sheet.actor.locks.get(ability.id, ()), option)), command.pool)
    except Refused:
        return command.source != "pick"
    return True


def _acquire(referee: Referee, command: Learn, sheet: Sheet, ability: Ability, source: gates.Source) -> None:
    """Whoever teaches it, it goes on their ledger. It can be bought in the middle of a fight."""
    who, rules = command.who, referee.system.growth.ledger
    if sheet.is_gone:
        raise Refused("cannot_act", f"{sheet.actor.name} is past that")
    if command.mirrored:
        ledger.check_mirror(sheet, ability)
        referee.open("growth", f"Mirrors {ability.name}", who, subject=ability.id)
        referee.change_actor(
            who, mirrored={**sheet.actor.mirrored, ability.id: sheet.actor.mirrored.get(ability.id, 0) + 1}
        )
        after = referee.sheet(who)
        if is_slotted(after) and after.read("burden.slots") > after.read("burden.most_slots"):
            raise Refused("no_room", "that takes away a slot which is in use, so put something away first")
        fit_tracks(referee, who)
    else:
        bought = ledger.check_purchase(sheet, ability, source, allowed=command.waived or command.source == "gm")
        if command.source == "story" and not command.waived:
            allowance.draw_on(referee, who, "lessons", 1, f"teaching {ability.name}")
        locked = locks.choose(referee, who, ability, sheet.actor.knows.get(ability.id, 0) + 1, command.locks)
        referee.open("growth", f"Acquires {ability.name}", who, subject=ability.id)
        with growing(referee, who):
            for each in bought:
                gain(referee, who, each)
        locks.note(referee, ability, locked)
    now, short = referee.sheet(who).account, rules.short if rules else ""
    more = [
        f"{number} {word}" for number, word in ((now.credit, "of credit"), (now.overflow, "over, as allowed")) if number
    ]
    referee.note(Told(voice="note", text=", ".join((f"{now.spent} of {now.budget} {short} spent", *more)) + "."))


def _check_may_pick(referee: Referee, sheet: Sheet) -> None:
    """What Spirit buys can be bought in a fight."""
    if sheet.is_gone or not sheet.system.spirits:
        check_at_leisure(referee, sheet.actor.id)


def spend_pick(referee: Referee, sheet: Sheet, ability: Ability, key: str | None, spirit: str | None = None) -> None:
    """A ruling must be open."""
    who, picked = sheet.actor.id, sheet.actor.picked
    _check_may_pick(referee, sheet)
    pool = gates.pool_for(sheet, ability, key)
    cost = cost_in(sheet, pool, ability)
    own = min(cost, pool.left - pool.bought)
    referee.change_actor(who, picked={**picked, pool.key: picked.get(pool.key, 0) + own})
    if cost > own:
        spirits.check_can_pay(referee, who, cost - own, ability.name)
        spirits.pay(referee, who, cost - own, spirit)


def offer(referee: Referee, who: str, name: str) -> None:
    """A lesson within a story goes on with the story, whether or not it takes."""
    with growing(referee, who):
        give(referee, who, [name], "teacher")


def give(referee: Referee, who: str, names: Iterable[str], source: gates.Source = "calling") -> None:
    for ability in map(referee.world.ability.__getitem__, names):
        try:
            sheet, bought = gates.bare(referee.sheet(who)), [ability]
            if ledger.ledger_for(sheet, ability):
                bought = ledger.check_purchase(sheet, ability, source)
            else:
                gates.check_ability(sheet, ability, source)
        except Refused as refused:
            if refused.refusal.code != "known" or source != "calling":
                referee.note(Told(voice="note", text=sentence(str(refused))))
        else:
            for each in bought:
                gain(referee, who, each)


def gain(referee: Referee, who: str, ability: Ability) -> None:
    """It must have passed the gates."""
    actor = referee.state.actors[who]
    rank = actor.knows.get(ability.id, 0) + 1
    referee.change_actor(who, knows={**actor.knows, ability.id: rank})
    ranked = f", {referee.system.powers.rank_word} {rank} of {ability.ranks}" if ability.ranks > 1 else ""
    ranked = ", upgraded" * (rank > 1) if ability.twofold else ranked
    referee.note(Told(voice="note", text=f"{actor.name} gains {ability.name}{ranked}."))
