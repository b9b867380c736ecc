"""A table in the terminal."""

from contextlib import aclosing
from typing import Self

from ...engine import World
from ...engine.words.plain import signed
from ..play import House, PlayError
from ..play.slash import HELP
from ..play.tables import NewGame
from ..play.views import TableView, TurnView
from ..views import RulingView, SheetView
from .output import say

_OWN_COMMANDS = {
    "NUMBER": "pick one of the numbered options",
    "/sheet": "show your sheet",
    "/quit": "leave; the game is saved",
}
_MARKS = {"ability": "✦", "refusal": "✗"}


class Terminal:
    def __init__(self, house: House, view: TableView) -> None:
        self.house, self.view = house, view

    @classmethod
    async def begin(cls, house: House, new: NewGame, world: World) -> Self:
        terminal = cls(house, await house.tables.view(await house.tables.create(new, world)))
        view = terminal.view
        say(view.title, "bold")
        teller = view.model or "the built-in storyteller"
        say(f"{view.hero}, {view.sheet.calling}. Told by {teller}. /help lists the commands.", "dim")
        await terminal._watch(1, after=0)
        return terminal

    async def take(self, line: str) -> None:
        line = line.strip()
        question = self.view.turns[-1].question
        if line.lower() == "/help":
            for usage, meaning in (HELP | _OWN_COMMANDS).items():
                say(f"  {usage:30} {meaning}")
        elif line.lower() == "/sheet":
            _show_sheet(self.view.sheet)
        elif line or (question and question.kind == "throw"):
            try:
                await self._watch(await self._play(line), after=self.view.revision)
            except PlayError as error:
                say(str(error), "red")

    async def _play(self, line: str) -> int:
        turns, view = self.house.turns, self.view
        question = view.turns[-1].question
        is_number = line.isdecimal() and len(line) < 4
        if question is not None and question.kind == "throw" and (is_number or not line):
            return await turns.answer(view.id, None)
        if not is_number:
            return await turns.take(view.id, line)
        if question is not None:
            return await turns.answer(view.id, line)
        if not 1 <= int(line) <= len(view.scene.options):
            raise PlayError("invalid", "no_such_option", f"There is no option {line}.")
        return await turns.take(view.id, view.scene.options[int(line) - 1].action)

    async def _watch(self, number: int, after: int) -> None:
        """Prints a turn as it happens: chips first, then the story as it is told."""
        earlier = next((turn for turn in self.view.turns if turn.number == number and after), None)
        chips, told, place = len(earlier.rulings) if earlier else 0, "", earlier.arrived if earlier else None
        say()
        async with aclosing(self.house.tables.follow(self.view.id, after)) as updates:
            async for update in updates:
                turn = next((turn for turn in update.turns if turn.number == number), None)
                if turn is None:
                    continue
                if turn.undone:
                    say(f"Undone: {turn.line}", "dim")
                    break
                if told and (len(turn.rulings) > chips or not turn.narration.startswith(told)):
                    say("\n")
                told = told if turn.narration.startswith(told) else ""
                for ruling in turn.rulings[chips:]:
                    _show_chip(ruling)
                if turn.arrived and turn.arrived != place:
                    say(f"— {turn.arrived.title} —\n", "bold yellow")
                say(turn.narration[len(told) :], end="", wrap=turn.status == "done" and not told)
                chips, told, place = len(turn.rulings), turn.narration, turn.arrived
                if turn.status in ("done", "waiting"):
                    _show_end(turn)
                    break
        self.view = await self.house.tables.view(self.view.id)
        self._show_options()

    def _show_options(self) -> None:
        question = self.view.turns[-1].question
        if question is None:
            for number, option in enumerate(self.view.scene.options, 1):
                hint = option.blocked or option.hint
                say(f"  {number}. {option.label}{f' ({hint})' if hint else ''}", "dim" if option.blocked else "cyan")
        elif question.kind == "throw":
            say(f"{question.prompt}. Press Enter to throw.", "bold cyan")
        else:
            say(question.prompt, "bold")
            for key, label in question.options.items():
                say(f"  {key}. {label}", "cyan")
            if question.others:
                say("  " + "  ".join(f"{key}. {label}" for key, label in question.others.items()), "dim", wrap=True)
        say()


def _show_chip(ruling: RulingView) -> None:
    if ruling.chip:
        head = " · ".join(filter(None, (ruling.title, ruling.size, ruling.cost, ruling.summary)))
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
    say(" · ".join(f"{number.short or number.name} {number.value}" for number in (*sheet.stats, *sheet.values)))
    say(" · ".join(f"{skill.name} {signed(skill.value)}" for skill in sheet.skills if skill.trained))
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
