"""A table in the terminal."""

from contextlib import aclosing
from itertools import groupby
from typing import Self

from ...engine import World
from ..house import House
from ..play import PlayError
from ..play.counsel.conversation import ExchangeView
from ..play.party_views import MessageView
from ..play.slash import HELP
from ..play.tables import NewGame
from ..play.turns import Made
from ..play.views import TableView, TurnView
from ..store import SeatRow
from ..views import RulingView, SceneView, SheetView
from .answers import show_answer
from .conflicts import show_conflict
from .output import say
from .workings import show_held, show_terms

_OWN_COMMANDS = {
    "NUMBER": "pick one of the numbered options",
    "/sheet": "show your sheet",
    "/quit": "leave; the game is saved",
}
_MARKS = {"ability": "✦", "refusal": "✗"}


class Terminal:
    def __init__(self, house: House, seat: SeatRow, view: TableView) -> None:
        self.house, self.seat, self.view = house, seat, view

    @classmethod
    async def begin(cls, house: House, new: NewGame, world: World) -> Self:
        seat = await house.tables.create(new, world)
        view = await house.tables.view(seat)
        say(view.title, "bold")
        hero = f"{view.sheet.name}, {view.sheet.calling}. " if view.sheet else ""
        teller = "" if new.no_story else f"Told by {view.model or 'the built-in storyteller'}. "
        say(f"{hero}{teller}/help lists the commands.", "dim")
        terminal = cls(house, seat, view)
        await terminal._watch(1, after=0)
        return terminal

    async def take(self, line: str) -> None:
        line = line.strip()
        question = self.view.turns[-1].question
        if line.lower() == "/help":
            for usage, meaning in (HELP | _OWN_COMMANDS).items():
                say(f"  {usage:30} {meaning}")
        elif line.lower() == "/sheet" and self.view.sheet:
            _show_sheet(self.view.sheet)
        elif line or (question and question.kind == "throw"):
            try:
                await self._show(await self._play(line))
            except PlayError as error:
                say(str(error), "red")

    async def _play(self, line: str) -> Made | ExchangeView:
        turns, seat, view = self.house.turns, self.seat, self.view
        question = view.turns[-1].question
        is_number = line.isdecimal() and len(line) < 4
        if question is not None and question.kind == "throw" and not line:
            return await turns.answer(seat, None)
        if not is_number:
            return await self.house.lines.send(seat, line)
        answers = [*question.options, *question.others] if question else []
        if not 1 <= int(line) <= len(answers or view.scene.options):
            raise PlayError("invalid", "no_such_option", f"There is no option {line}.")
        if answers:
            return await turns.answer(seat, answers[int(line) - 1])
        return await turns.take(seat, view.scene.options[int(line) - 1].action)

    async def _show(self, made: Made | ExchangeView) -> None:
        if isinstance(made, int):
            await self._watch(made, after=self.view.revision)
        elif isinstance(made, ExchangeView):
            show_answer(made)
        elif isinstance(made, MessageView) and made.ruling:
            _show_chip(made.ruling, None)
        elif isinstance(made, MessageView):
            say(f"{made.text}\n" if made.kind == "note" else f"{made.name}: {made.text}\n", "dim")
            self.view = await self.house.tables.view(self.seat)  # it may have been word of an undo
        else:
            say("Others have joined this game, so that is declared. Carry on in the browser.\n", "yellow")

    async def _watch(self, number: int, after: int) -> None:
        """Prints a turn as it happens: chips first, then the story as it is told."""
        earlier = next((turn for turn in self.view.turns if turn.number == number and after), None)
        chips, told, place = len(earlier.rulings) if earlier else 0, "", earlier.arrived if earlier else None
        say()
        async with aclosing(self.house.following.follow(self.seat, after)) as updates:
            async for update in updates:
                turn = next((turn for turn in update.turns if turn.number == number), None)
                if turn is None:
                    continue
                if turn.undone:
                    was_offered = earlier and earlier.question and earlier.question.terms
                    say(f"{'Withdrawn' if was_offered else 'Undone'}: {turn.line}", "dim")
                    break
                if told and (len(turn.rulings) > chips or not turn.narration.startswith(told)):
                    say("\n")
                told = told if turn.narration.startswith(told) else ""
                for ruling in turn.rulings[chips:]:
                    _show_chip(ruling, self.view.seat.hero)
                if turn.arrived and turn.arrived != place:
                    say(f"— {turn.arrived.title} —\n", "bold yellow")
                say(turn.narration[len(told) :], end="", wrap=turn.status == "done" and not told)
                chips, told, place = len(turn.rulings), turn.narration, turn.arrived
                if turn.status in ("done", "waiting"):
                    _show_end(turn)
                    break
        self.view = await self.house.tables.view(self.seat)
        self._show_options()

    def _show_options(self) -> None:
        question = self.view.turns[-1].question
        for ruling in question.so_far if question else ():
            _show_chip(ruling, self.view.seat.hero)
        if question is None:
            _show_field(self.view.scene)
            show_held(self.view.workings)
            for number, option in enumerate(self.view.scene.options, 1):
                hint = option.blocked or option.hint
                say(f"  {number}. {option.label}{f' ({hint})' if hint else ''}", "dim" if option.blocked else "cyan")
        elif question.terms:
            show_terms(question, question.terms)
        elif question.kind == "throw" and len(question.options) == 1:
            say(f"{question.prompt}. Press Enter to throw.", "bold cyan")
        else:
            say(question.prompt, "bold")
            labels = [
                f"{n}. {label}" for n, label in enumerate((*question.options.values(), *question.others.values()), 1)
            ]
            for label in labels[: len(question.options)]:
                say(f"  {label}", "cyan")
            if question.others:
                say("  " + "  ".join(labels[len(question.options) :]), "dim", wrap=True)
        say()


def _show_field(scene: SceneView) -> None:
    fight = scene.fight
    for conflict in scene.conflicts:
        show_conflict(conflict)
    if fight is not None and not scene.conflicts:
        now = fight.gathering if fight.is_gathering else next((p.name for p in fight.phases if p.is_now), None)
        say(" · ".join(filter(None, (f"Round {fight.round}" if fight.acting else "Fight", now))), "bold red")
        if fight.phases and (left := [*fight.actions, *[f"{fight.movement} {fight.unit}"] * bool(fight.movement)]):
            say(f"Left: {' · '.join(left)}", "dim")
        zones = {zone.id: zone.name for zone in fight.zones}
        for person in fight.order:
            clock = person.clock and f"clock {person.clock.value}/{person.clock.size}"
            health = (
                person.out
                or clock
                or ("/".join(map(str, person.points)) if person.points else person.health * (person.side == "foe"))
            )
            facts = ", ".join(filter(None, (health, *person.conditions, zones.get(person.zone or ""))))
            say(f"{'▶' if person.id == fight.acting and not fight.is_gathering else ' '} {person.name}: {facts}")
    for clock in scene.clocks:
        say(f"{'●' * clock.value}{'○' * (clock.size - clock.value)} {clock.name}", "red" if clock.danger else "cyan")
    if fight or scene.clocks:
        say()


def _show_chip(ruling: RulingView, hero: str | None) -> None:
    if ruling.chip:
        other = ruling.who.name if ruling.who and ruling.who.id != hero else None
        head = " · ".join(filter(None, (other, ruling.title, ruling.size, ruling.cost, ruling.summary)))
        say(f"{_MARKS.get(ruling.kind, '◆')} {head}", "red" if ruling.refusal else "magenta")
        for line in ruling.lines:
            say(f"    {line}", "dim")
        say()


def _show_end(turn: TurnView) -> None:
    if turn.narration:
        say("\n")
    if turn.arrived and turn.arrived.ending:
        say("— The End —\n", "bold yellow")
    if turn.notice:
        say(f"{turn.notice}\n", "yellow")


def _show_sheet(sheet: SheetView) -> None:
    say(f"{sheet.name}, {sheet.calling}", "bold")
    say(" · ".join(f"{track.name} {track.value}{f'/{track.max}' if track.max else ''}" for track in sheet.tracks))
    say(
        " · ".join(
            f"{number.short or number.name} {number.rating or number.value}" for number in (*sheet.stats, *sheet.values)
        )
    )
    for group, skills in groupby(sheet.skills, key=lambda skill: skill.group):
        rated = " · ".join(f"{skill.name} {skill.rating}" for skill in skills if skill.trained or skill.value > 0)
        say(f"{group}: {rated or 'none'}" if group else rated)
    for number, spirit in enumerate(sheet.spirits.each if sheet.spirits else (), 1):
        say(f"{number}. {spirit.name} +{spirit.points}{f': {spirit.words}' if spirit.words else ''}")
    for condition in sheet.conditions:
        say(
            f"{condition.name}{f' ({condition.left} left)' if condition.left else ''}: {condition.description}",
            "yellow",
        )
    for kind, abilities in sheet.abilities.items():
        say(kind, "bold")
        for ability in abilities:
            say(f"  {ability.name}: {ability.sentence}{f' [{ability.why_not}]' if ability.why_not else ''}")
    say("Carried: " + (", ".join(item.name for item in sheet.gear) or "nothing else") + "\n")
