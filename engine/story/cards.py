"""The aftermath of a command: full and empty tracks, concentration, risks, full clocks, and rule cards."""

from collections import deque

from ..abilities.stakes import face
from ..abilities.use import use
from ..abilities.workings import end_leaves
from ..apply import Cause, Hit, land
from ..checks.roll import Trial, roll
from ..effects import upkeep
from ..effects.conditions import end, lose_focus
from ..field.ground import distance
from ..growth.skills import close_refund
from ..referee import Event, Referee
from ..rules.ability import Ability
from ..rules.base import PASSED
from ..rules.effects import Card, ProgressClock
from ..rulings import Refused, Told
from ..sheet.make_up import Bearer, Given

MAX_CHAIN = 500


def settle(referee: Referee) -> None:
    """Answers every event, and those that the answers set off."""
    due: deque[tuple[str, Card, Event, Bearer | None]] = deque()
    answers = 0
    while referee.events or referee.threats or referee.filled or due:
        # What a track or a wound does by itself belongs to the ruling that caused it, so it comes first.
        if referee.events:
            event = referee.events.popleft()
            name = _reflex(referee, event)
            own = ((f"{event.who} {bearer.name} card {card.id}", card, bearer) for card, bearer in event.cards)
            due.extend((key, card, event, bearer) for key, card, bearer in own if _matches(card, event))
            due.extend((key, card, event, None) for key, card in _cards(referee) if _matches(card, event))
        elif referee.threats:
            name = face(use, referee, referee.threats.popleft())
        elif referee.filled:
            name = _strike(referee, *referee.filled.popleft())
        else:
            name = _play(referee, *due.popleft())
        answers += name is not None
        if answers > MAX_CHAIN:
            raise Refused("over_limit", f"{name} keeps setting off rules: a chain can be {MAX_CHAIN} long at most")


def _reflex(referee: Referee, event: Event) -> str | None:
    won = event.outcome in PASSED if event.happening == "check" else event.subjects == ("won",)
    if won and not referee.state.story.feat and referee.system.goods.gifts and referee.state.actors[event.who].is_hero:
        referee.change_story(feat=True)
    if event.happening in ("emptied", "gained", "turn_start", "fight_end"):
        _loosen_grips(referee)
        upkeep.drop_the_helpless(referee)
    if event.happening in ("enter", "rest"):
        end_leaves(referee)
    if event.happening == "rest" and (upholds := referee.state.actors[event.who].upholds):
        upkeep.drop(referee, event.who, upholds)
    if event.happening == "enter":  # outside a fight, a scene stands for a round
        for who in referee.state.actors:
            upkeep.fall_due(referee, who)
    if event.happening in ("check", "attack", "save") and event.subjects:
        close_refund(referee, event.who, event.subjects[0])
    spirits = referee.system.spirits
    if event.happening == "rest" and spirits and spirits.per in (None, *event.subjects):
        referee.change_actor(event.who, risked=0)
    if event.happening == "damaged":
        _hold_focus(referee, event)
    if event.happening not in ("filled", "emptied"):
        return None
    track = referee.system.track[event.subjects[0]]
    effects = track.when_full if event.happening == "filled" else track.when_empty
    land(referee, effects, Cause(event.who, track.name, f"track {track.id}", {"amount": event.amount}))
    return track.name if effects else None


def _loosen_grips(referee: Referee) -> None:
    def has_let_go(giver: str | None) -> bool:
        return giver not in referee.state.actors or referee.sheet(giver or "").is_down

    for who, actor in referee.state.actors.items():
        if any(held.grip for held in actor.conditions):
            end(referee, who, lambda held: held.grip and has_let_go(held.by))


def _strike(referee: Referee, who: str, clock: ProgressClock) -> str:
    if clock.text or clock.effects:
        referee.open("card", clock.name, who, subject=clock.id)
    if clock.text:
        referee.note(Told(voice="story", text=clock.text))
    land(referee, clock.effects, Cause(who, clock.name, f"clock {clock.id}"))
    return clock.name


def _hold_focus(referee: Referee, event: Event) -> None:
    sheet, rule = referee.sheet(event.who), referee.system.powers.concentration
    if rule is None or sheet.actor.focus is None:
        return
    check, against = referee.system.check[rule.check], sheet.whole(rule.against, {"amount": event.amount})
    if roll(referee, Trial(event.who, check, check.stat, against, "concentration")).outcome not in PASSED:
        lose_focus(referee, event.who)


def _cards(referee: Referee) -> list[tuple[str, Card]]:
    """The cards in force here, each with the key that marks it as played."""
    adventure, scene = referee.adventure, referee.scene
    decks = [("scene " + scene.id, scene.cards)] if scene else []
    decks += [("adventure", adventure.cards)] if adventure else []
    return [
        (f"{deck} card {card.id}", card) for deck, cards in (*decks, ("world", referee.world.cards)) for card in cards
    ]


def _matches(card: Card, event: Event) -> bool:
    return (
        card.on == event.happening
        and (not card.of or any(subject in card.of for subject in event.subjects))
        and (not card.targets or any(target in card.targets for target in event.targets))
        and (not card.outcomes or event.outcome in card.outcomes)
    )


def _play(referee: Referee, key: str, card: Card, event: Event, bearer: Bearer | None) -> str | None:
    sheet, done = referee.sheet(event.who), referee.state.story.done
    target = next((t for t in event.targets if not card.targets or t in card.targets), event.who)
    given = {**event.given, **_own_names(referee, bearer, target), "amount": event.amount, "before": event.before}
    caught = [target]
    if card.around is not None:
        caught = [foe for foe in referee.enemies(event.who) if distance(referee, event.who, foe) <= card.around]
    if (
        not caught
        or sheet.actor.typical
        or sheet.actor.out == "gone"
        or key in done
        or not sheet.holds(card.needs, given, referee.sheet(target))
    ):
        return None
    # The uses of an ability that is always on are how often its cards can play.
    ability = bearer.traits if bearer and isinstance(bearer.traits, Ability) else None
    if ability and ability.uses and ability.use.mode == "passive":
        spent = sheet.actor.spent.get(ability.id, 0)
        if spent >= sheet.whole(ability.uses.count, given):
            return None
        referee.change_actor(event.who, spent={**sheet.actor.spent, ability.id: spent + 1})
    if card.once:
        referee.change_story(done=(*done, key))
    referee.open("card", card.name, event.who, subject=card.id)
    if card.text:
        referee.note(Told(voice="story", text=card.text))
    cause = Cause(event.who, card.name, f"card {card.id}" if bearer else key, given)
    if bearer and bearer.held:
        cause.origin, cause.source, cause.level = bearer.held, bearer.held.source, bearer.held.slot
    for each in caught:
        land(referee, card.effects, cause, Hit(each))
    return card.name


def _own_names(referee: Referee, bearer: Bearer | None, target: str) -> Given:
    """A condition's card can read the numbers of whoever gave it, as `@by.NAME`."""
    if bearer is None or bearer.held is None or bearer.held.by not in referee.state.actors:
        return bearer.given if bearer else {}
    giver = referee.sheet(bearer.held.by or "")
    numbers = {f"by.{name}": giver.read(name) for name in (*referee.system.number, "level")}
    return {**bearer.given, **numbers, "giver": int(target == giver.actor.id)}
