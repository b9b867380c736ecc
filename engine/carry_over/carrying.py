"""The order in which a game is carried over, and who stays in it."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..dice import SecretDice
from ..effects import conditions
from ..effects.clock import expire, refill_uses
from ..fights.initiative import due
from ..formula import FormulaError
from ..referee import Event, Referee
from ..rules.adventure import Adventure, Person
from ..rules.cast import Character
from ..rules.world import World
from ..rulings import Refusal, Refused
from ..sheet.build import build_actor
from ..sheet.situation import Situation
from ..state import Actor, Fight, State
from ..words.plain import mid_sentence
from .actors import fit, rewritten, translated
from .contests import carry_contest
from .ids import Ids, Renames, rekeyed
from .inventions import Respell, carry_drafts, carry_inventions
from .news import Consequence, news_of
from .story import carry_story


@dataclass(frozen=True)
class Carried:
    state: State
    consequences: tuple[Consequence, ...]
    ids: Ids


def carry_over(
    old: World, new: World, state: State, renames: Renames, respell: Respell = lambda ability: ability
) -> Carried | Refusal:
    """Both worlds must have passed the audit. No die is rolled and no card plays.

    `respell` gives an invention in the new version's ids. One that `renames` names has become the world's own.
    """
    try:
        if state.pending or state.declared:
            raise Refused("waiting", "a question or a round must be settled first")
        overlay = carry_inventions(new, state, renames, respell)
        worlds = old.with_inventions(state.inventions), new.with_inventions(overlay.inventions)
        ids, news = Ids(*worlds, {**renames, **overlay.renames}), overlay.news
        # Heroes whom nobody plays are carried like the rest.
        carried = _Carrying(ids, state.but(actors={**state.actors, **state.benched}, benched={}), news).run()
        drafts = carry_drafts(ids, state, respell, news)
    except Refused as refused:
        return refused.refusal
    except FormulaError as error:
        return Refusal(code="bad_formula", sentence=f"a sheet could no longer be worked out: {error}")
    actors = {who: actor for who, actor in carried.actors.items() if who not in state.benched}
    benched = {who: carried.actors[who] for who in state.benched}
    return Carried(carried.but(actors=actors, benched=benched, drafts=drafts), tuple(news), ids)


def _scratch(world: World, state: State) -> Referee:
    referee = Referee(world, state, SecretDice(b""))
    referee.open("upkeep", "", None)
    return referee


class _Carrying:
    def __init__(self, ids: Ids, state: State, news: list[Consequence]) -> None:
        self.ids, self.news, self.before = ids, news, Situation(ids.old, state)
        self.adventure = ids.new.adventure.get(ids.adventure(state.story.adventure) or "")
        self.cast = {who: self._new_id(actor) for who, actor in state.actors.items()}  # None for one who leaves

    def run(self) -> State:
        ids, cleared = self.ids, self._clear()
        state, cast = cleared.state, self.cast.get
        self._check_ids()
        story = carry_story(ids, state.story, cast, self.news)
        referee = _scratch(
            ids.new,
            state.but(
                actors={new: self._actor(state.actors[who], new) for who, new in self.cast.items() if new},
                conflicts=tuple(map(self._fight, state.conflicts)),
                story=story,
                grains={tree: new for tree, was in rekeyed(state.grains, ids.tree).items() if (new := ids.grain(was))},
                inventions=tuple(ids.new.invention.values()),
            ),
        )
        for who, new in self.cast.items():
            if new:
                written = _written(ids.new, self.adventure, referee.state.actors[new])
                fit(referee, ids, cleared.sheet(who), new, written)
        self._meet(referee)
        self._end_fights(referee)
        self._tell(referee)
        if (proceeding := due(referee)) and not due(self.before):
            who = proceeding.actor if proceeding.do == "proceed" else proceeding.fighter
            name = mid_sentence(referee.sheet(who).actor.name)
            raise Refused("in_fight", f"this would pass the turn to {name}, so it must wait for a hero's turn")
        return referee.finish()[0]

    def _new_id(self, actor: Actor) -> str | None:
        ids, old = self.ids, self.before.adventure
        if old and actor.id in old.person and not actor.is_hero:
            return ids.among(self.adventure.person if self.adventure else (), "adventures", old.id, "people", actor.id)
        if actor.creature is None or ids.creature(actor.creature) or (actor.is_hero and ids.hero(actor.ready)):
            return actor.id
        if actor.is_hero:
            raise Refused("no_such_creature", f"{actor.name} is {ids.old.creature[actor.creature].name}, which is gone")
        return None

    def _clear(self) -> Referee:
        """Under the old rules, ends all that is gone, so that whatever hung on it ends too."""
        referee, present = _scratch(self.ids.old, self.before.state), self.before.present()
        for who in (who for who, new in self.cast.items() if new is None):
            conditions.dismiss(referee, who)
        for who in self.cast:
            conditions.end(referee, who, lambda held: self.ids.condition(held.condition) is None)
        for who, actor in referee.state.actors.items():
            if actor.out == "gone" and self.before.state.actors[who].out != "gone":
                self.cast[who] = None
                self.news.append(Consequence(text=f"{actor.name} leaves the story.", secret=who not in present))
        for who in self.cast:
            conditions.end(
                referee, who, lambda held: bool(held.grip or held.upheld) and not self.cast.get(held.by or "")
            )
        return referee

    def _check_ids(self) -> None:
        old = self.before.adventure
        for who, actor in self.before.state.actors.items():
            was_written = old is not None and who in old.person
            if self.adventure and self.cast[who] and who in self.adventure.person and not was_written:
                name = self.adventure.person[who].name
                raise Refused("id_taken", f"{actor.name} has the id “{who}” in this game, so give {name} another")

    def _actor(self, actor: Actor, who: str) -> Actor:
        ids, cast = self.ids, self.cast.get
        new = translated(ids, actor).but(id=who, follows=cast(actor.follows or ""), held_by=cast(actor.held_by or ""))
        held = (each.but(by=cast(each.by or "", each.by), held_by=cast(each.held_by or "")) for each in new.conditions)
        new = new.but(conditions=tuple(held))
        was, now = _written(ids.old, self.before.adventure, actor), _written(ids.new, self.adventure, new)
        if was is None or now is None:
            return new
        base = translated(ids, build_actor(ids.old, who, actor.name, actor.side, was))
        new = rewritten(new, base, build_actor(ids.new, who, actor.name, actor.side, now))
        if isinstance(was, Person) and isinstance(now, Person):
            turned = was.hostile != now.hostile and actor.side != "party" and not self.before.fight_of(actor.id)
            return new.but(name=now.name, side=("foe" if now.hostile else "neutral") if turned else actor.side)
        if actor.creature and new.creature and not actor.is_hero:
            called = ids.old.creature[actor.creature].name, ids.new.creature[new.creature].name
            return new.but(name=actor.name.replace(*called, 1)) if actor.name.startswith(called[0]) else new
        return new

    def _fight(self, fight: Fight) -> Fight:
        ids, cast, old = self.ids, self.cast.get, self.before
        if ids.old.system.fights.rhythm != ids.new.system.fights.rhythm:
            raise Refused("in_fight", "this version runs fights another way, so it must wait until this one is over")
        order = tuple(filter(None, map(cast, fight.order)))
        turn = sum(cast(who) is not None for who in fight.order[: fight.turn])
        if fight.acting and cast(fight.acting) is None:
            name = mid_sentence(old.state.actors[fight.acting].name)
            raise Refused("in_fight", f"it is the turn of {name}, who would leave, so end that turn first")
        taken = {
            who: tuple(ids.spelled("system", "actions", each) for each in used) for who, used in fight.taken.items()
        }
        known = [each.id for each in ids.new.system.fights.phases]
        phases = {who: ids.among(known, "system", "fights", "phases", each) for who, each in fight.phases.items()}
        return fight.but(
            contest=fight.contest and carry_contest(ids, fight.contest, cast, old.state.story.adventure),
            phases=rekeyed({who: each or known[-1] for who, each in phases.items()}, cast),
            order=order,
            turn=min(turn, max(len(order) - 1, 0)),
            taken=rekeyed(taken, cast),
            places=rekeyed(fight.places, cast),
            moved=rekeyed(fight.moved, cast),
            shaken=tuple(filter(None, map(cast, fight.shaken))),
        )

    def _meet(self, referee: Referee) -> None:
        """Those who have been written into this scene."""
        people: Mapping[str, Person] = self.adventure.person if self.adventure else {}
        for person in map(people.__getitem__, referee.scene.people if referee.scene else ()):
            if person.id not in referee.state.actors and person.id not in self._were_here():
                actor = build_actor(
                    self.ids.new, person.id, person.name, "foe" if person.hostile else "neutral", person
                )
                referee.change(actors={**referee.state.actors, person.id: actor})
                self.news += [Consequence(text=f"{person.name} is here.")] * (person.id in referee.present())

    def _were_here(self) -> set[str]:
        """With any who have since left the story."""
        old, scene = self.before.adventure, self.before.scene
        return (
            {self.ids.spelled("adventures", old.id, "people", who) for who in scene.people} if old and scene else set()
        )

    def _end_fights(self, referee: Referee) -> None:
        """One whose foes have all left is over, and nobody has won it."""
        for fight, was in zip(referee.state.conflicts, self.before.state.conflicts, strict=True):
            if _has_foes(referee, fight) or not _has_foes(self.before, was):
                continue
            referee.change(conflicts=tuple(other for other in referee.state.conflicts if other.order != fight.order))
            self.news.append(Consequence(text="The fight is over, as no foe is left in it."))
            for who in fight.order:
                refill_uses(referee, who, {"fight"})
                conditions.happen(referee, Event("fight_end", who, ("escaped",)))
                if referee.state.actors[who].side == "party" and referee.state.actors[who].out != "gone":
                    referee.change_actor(who, out=None)
                elif referee.state.actors[who].passing:
                    conditions.dismiss(referee, who)
            expire(referee)

    def _tell(self, after: Situation) -> None:
        system, present = after.system, after.present()
        for who, new in self.cast.items():
            if new is None:
                continue
            was, now = self.before.sheet(who), after.sheet(new)
            for name in (*system.number, *system.check, *(f"max.{track}" for track in system.track)):
                now.read(name)
            if was.is_gone != now.is_gone:
                fate = "bring {} back from a final fate" if was.is_gone else "be the end of {}"
                raise Refused("life_and_death", f"a change to a condition would {fate.format(was.actor.name)}")
            if new in present and not now.is_gone:
                is_secret = now.actor.side != "party"
                self.news += (Consequence(text=text, secret=is_secret) for text in news_of(self.ids, was, now))


def _has_foes(situation: Situation, fight: Fight) -> bool:
    sheets = map(situation.sheet, situation.fighters(fight))
    return any(situation.is_opposition(fight, sheet.actor.id) and sheet.is_standing for sheet in sheets)


def _written(world: World, adventure: Adventure | None, actor: Actor) -> Character | None:
    if actor.is_hero:
        return world.hero.get(actor.ready or "")
    person = adventure.person.get(actor.id) if adventure else None
    return person or (Character(creature=actor.creature) if actor.creature else None)
