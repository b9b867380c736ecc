"""A table's story as Markdown, from the turns as one seat sees them."""

import re
from collections.abc import Iterator, Sequence

from ....engine.words.plain import listed, mid_sentence
from ...play.views import TableSummary, TurnView
from ...views import RulingView
from .formats import Download, file_name

_MARKUP = re.compile(r"[\\`*_\[\]<>&#|~$]|^[-+=]|(?<=\d)[.)](?= |$)")


def export_story(table: TableSummary, turns: Sequence[TurnView]) -> Download:
    cast = f", with {listed(list(table.heroes))}" if table.heroes else ""
    blocks = [f"# {_text(table.title)}", f"*{_text(f'A story in {table.world}{cast}.')}*"]
    blocks += (block for turn in turns for block in _turn(turn))
    return Download(file_name(table.title, "md"), "text/markdown; charset=utf-8", ("\n\n".join(blocks) + "\n").encode())


def _turn(turn: TurnView) -> Iterator[str]:
    yield from (f"> **{_text(said.name)}**: {_text(said.line)}" for said in turn.said)
    if chips := [f"- {_text(_chip(ruling))}" for ruling in turn.rulings if ruling.chip]:
        yield "\n".join(chips)
    if turn.arrived:
        yield f"## {_text(turn.arrived.title)}"
    yield from filter(None, map(_text, turn.narration.splitlines()))
    if turn.arrived and turn.arrived.ending:
        yield "**The End**"


def _chip(ruling: RulingView) -> str:
    targets = [mid_sentence(each.name) for each in ruling.targets if each != ruling.who]
    aimed = f" on {listed(targets)}" if targets and ruling.kind in ("ability", "weapon", "gm") else ""
    head = f"{ruling.who.name}: " if ruling.who else ""
    return " · ".join(filter(None, (f"{head}{ruling.title}{aimed}", ruling.cost, ruling.summary)))


def _text(text: str) -> str:
    """On one line, with nothing in it that Markdown would act on."""
    line = " ".join(text.split())

    def escaped(match: re.Match[str]) -> str:
        numbers_a_list = match[0] not in ".)" or line[: match.start()].isdecimal()
        return f"\\{match[0]}" if numbers_a_list else match[0]

    return _MARKUP.sub(escaped, line)
