"""The table-talk GM's answers in the terminal."""

from ..play.counsel.conversation import ExchangeView
from .output import say

_BAR = 20


def show_answer(exchange: ExchangeView) -> None:
    say()
    for text, style in ((exchange.words, ""), (exchange.notice, "yellow")):
        if text:
            say(f"{text}\n", style, wrap=True)
    cards = iter(exchange.cards)
    for finding in exchange.findings:
        say(finding.title, "bold")
        for chance in finding.chances:
            say(f"  {'█' * round(chance.share * _BAR):░<{_BAR}} {chance.percent:>4} {chance.name}")
        for line in (*finding.lines, *(finding.proposal.lines if finding.proposal else ())):
            say(f"  {line}")
        for line in filter(
            None,
            (
                finding.fine,
                *(
                    f"{cite.name}: {' '.join(cite.lines) or f'see the {cite.kind}'}"
                    for cite in finding.cites
                    if cite.lines or cite.kind != "rule"
                ),
            ),
        ):
            say(f"  {line}", "dim")
        if finding.proposal and next(cards).can_agree:
            say("  /agree to it, or /decline.", "cyan")
        elif finding.suggestions:
            say(f"  You could ask about: {'; '.join(each.label for each in finding.suggestions)}", "cyan")
        say()
