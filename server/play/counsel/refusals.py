"""Why something was refused, and what would make it possible. Each remedy is tried on a copy of the game."""

from collections.abc import Iterator

from ....engine import Refusal, SecretDice, State, commands, rule
from ....engine.growth import gates
from ....engine.words.plain import article, listed, sentence
from ...actions import Action, RestAction, UseAction, commands_for
from ...storyteller.counsel.queries import Query
from ...storyteller.menu import subject_of
from ...views import RulingView
from ...views import growth as growing
from ...views.rulebook import Rule
from ..game import Game, said_in
from ..records import Said
from ..rounds import refusal_of, turned_to
from .asker import Asker
from .findings import Citation, Finding, NothingFound, Suggestion, suggest

_REMEDIES = {
    "action_taken": ("topic:actions", "You have it again on your next turn."),
    "not_their_turn": ("topic:fighting", "Wait for your turn."),
    "out_of_range": ("topic:moving", "Move closer first, or pick something that reaches further."),
    "too_far": ("topic:moving", "Go part of the way this turn."),
    "in_fight": ("topic:fleeing", "Win the fight, or flee it."),
    "unsafe": ("topic:resting", "Go somewhere safe first."),
    "too_soon": ("topic:resting", "Let that time pass, or take another kind of rest."),
    "no_slot": ("topic:slots", ""),
    "wrong_slot": ("topic:slots", "Leave the slot out, and the lowest that fits is used."),
    "failure_stands": ("topic:risks", "Find another way, improve your odds, or let time pass."),
    "not_worn": ("", "Equip it from your pack."),
    "not_carried": ("", "Buy one, or find one."),
    "no_charges": ("", "Charges that come back do so at dawn."),
    "no_pick": ("topic:growing", "Picks come with levels."),
    "not_earned": ("topic:growing", ""),
    "target_gone": ("", "Pick someone who is still in the fight."),
    "needs_host": ("", "The host can allow it."),
}
_DICE = SecretDice(b"remedy")


def explain_refusal(asker: Asker, query: Query) -> Finding:
    named = asker.naming.named(query.about, ("ability", "gear", "rest", "topic"))
    named = [rule for rule in named if rule.kind != "topic" or rule.id == "resting"][:1]
    chips = [(cite, ruling) for cite, ruling in asker.chips(query.about) if ruling.refusal]
    is_pointed_at = query.about.startswith("chip-")
    if named:
        chips = [chip for chip in chips if named[0].name in chip[1].title]
    elif not is_pointed_at and (declared := _undeclared(asker)):
        return declared
    own = [chip for chip in chips if is_pointed_at or asker.is_gm or (chip[1].who and chip[1].who.id == asker.hero)]
    if own:
        return _of_chip(asker, *own[0])
    if named:
        return _of_now(asker, named[0])
    roll = suggest("Explain the last roll", "number")
    raise NothingFound(
        "Nothing of yours was refused lately", "Name what you want to do, and I will try it.", suggestions=(roll,)
    )


def _of_chip(asker: Asker, cite: Citation, ruling: RulingView) -> Finding:
    assert ruling.refusal is not None
    who, row = ruling.who.id if ruling.who else None, next((t for t in asker.game.turns if t.number == cite.turn), None)
    is_theirs = who in asker.game.heroes and (who == asker.hero or asker.is_gm)
    asker = asker.about(Query(look="why", who=who or ""))
    said = (
        action for each in (said_in(row) if row and is_theirs else ()) if each.hero == who for action in each.actions
    )
    action = next((each for each in said if subject_of(asker.game.moment(who), each) == ruling.title), None)
    if action is None and is_theirs and ruling.subject == "use":
        action = next(map(_action_for, asker.naming.named(ruling.title, ("ability", "gear"))), None)
    opening = f"{sentence(ruling.refusal.sentence)} Nothing was paid."
    found = _explained(asker, f"Why {ruling.title} was refused", opening, ruling.refusal, action)
    return found.but(cites=(cite, *found.cites))


def _undeclared(asker: Asker) -> Finding | None:
    """In a party round, a line is turned back before it makes a chip."""
    for row in asker.game.snapshot.declarations:
        actions = Said.model_validate_json(row.said).actions
        if row.status == "refused" and row.hero == asker.game.hero_of(asker.seat) and actions:
            title = f"Why {subject_of(asker.game.moment(row.hero), actions[0])} was refused"
            return _explained(
                asker, title, row.notice, _tried(asker.game, asker.game.state, row.hero, actions[0]), actions[0]
            )
    return None


def _of_now(asker: Asker, rule: Rule) -> Finding:
    rests = asker.game.world.system.rests
    action = RestAction(rest=rests[0].id) if rule.kind == "topic" else _action_for(rule)
    refusal = _tried(asker.game, asker.game.state, asker.sheet.actor.id, action)
    if refusal is None:
        return Finding(title=rule.name, lines=("Nothing stops it now.",), cites=asker.cite(rule.key), subject=rule.key)
    return _explained(asker, f"Why {rule.name} would be refused", sentence(refusal.sentence), refusal, action)


def _explained(asker: Asker, title: str, opening: str, refusal: Refusal | None, action: Action | None) -> Finding:
    topic, remedy = _REMEDIES.get(refusal.code if refusal else "", ("", ""))
    name = getattr(action, "ability", None) or getattr(action, "rest", None) or getattr(action, "check", None)
    keys = (f"{kind}:{name}" for kind in ("ability", "gear", "rest", "check"))
    subject = next((key for key in keys if key in asker.naming.by_key), "")
    lines, offers = [remedy], list[Suggestion]()
    if action is not None and asker.hero is not None:
        now = _tried(asker.game, asker.game.state, asker.hero, action)
        if now is None:
            lines = ["Nothing stops it now."]
        else:
            lines += [f"As things stand now: {now.sentence}."] * (now != refusal)
            lines += _remedies(asker, action, now, offers)
    cites = asker.cite(subject, topic)
    return Finding(
        title=title, lines=(opening, *filter(None, lines)), cites=cites, suggestions=tuple(offers), subject=subject
    )


def _remedies(asker: Asker, action: Action, refusal: Refusal, offers: list[Suggestion]) -> Iterator[str]:
    game, sheet, hero = asker.game, gates.bare(asker.sheet), asker.sheet.actor.id
    if sheet.stopped_by is None and asker.sheet.stopped_by is not None:
        yield f"It is possible again once {asker.sheet.stopped_by.name} ends."
    if not isinstance(action, UseAction):
        return
    if action.slot and _tried(game, game.state, hero, action.but(slot=None)) is None:
        yield "It would work with another slot: leave the slot out."
    ability = game.world.ability.get(action.ability or "")
    if refusal.code == "not_known" and ability is not None:
        by_pick = growing.refusal_of(gates.check_ability, sheet, ability, "pick")
        if by_pick is not None:
            yield f"It cannot be learned yet: {by_pick.sentence}."
        elif growing.refusal_of(gates.pool_for, sheet, ability) is None:
            yield "You have a pick that can take it."
        if growing.refusal_of(gates.check_ability, sheet, ability, "gm") is None:
            yield "The GM could grant it."
            offers.append(suggest(f"Ask to learn {ability.name}", "learn", f"ability:{ability.id}", who=hero))
        if lenders := [gear.name for gear in game.world.item.values() if gear.lends == ability.id and gear.price]:
            yield f"An item could lend it: {listed(lenders[:2], 'or')}."
    elif refusal.code in ("no_slot", "cannot_pay", "spent", "cannot_act"):
        at_peace = game.state.but(conflicts=(), pending=())
        for rest in game.world.system.rests:
            rested = rule(game.world, at_peace, commands.TakeRest(who=hero, rest=rest.id, waived=True), _DICE)
            if not isinstance(rested, Refusal) and _tried(game, rested.state, hero, action.but(targets=())) is None:
                yield f"It would work after {article(rest.name.lower())}, which takes {rest.time}."
                break


def _action_for(rule: Rule) -> Action:
    return RestAction(rest=rule.id) if rule.kind == "rest" else UseAction(ability=rule.id)


def _tried(game: Game, state: State, hero: str, action: Action) -> Refusal | None:
    """As if their turn had come."""
    return next(
        (refusal_of(game.world, turned_to(state, hero), each) for _, each in commands_for([action], hero)), None
    )
