"""What happened before, from the journal and the latest turns."""

import re
from textwrap import shorten

from ...storyteller.builtin.wording import stems
from ...storyteller.counsel.queries import Query
from ...storyteller.memory.notes import FACTS, UNFINISHED
from ...views.people import view_person
from ..recall import note_in
from ..views import TurnView
from .asker import Asker
from .findings import Citation, Finding, suggest

MOST, SEARCHED, LONGEST = 4, 6, 420  # passages given, words looked for, and a passage's characters
_JOURNAL = Citation(kind="journal", name="Journal")
_ASKING = stems(
    "happened happen before earlier previously recap story far summary summarise remind remember again tell told say "
    "said know knew name catch miss missed session time going doing supposed here give quick please what who where why "
    "when about been were have did"
)
_LATEST = re.compile(r"\b(?:(?:last|previous) (?:turn|round)|just)\b", re.IGNORECASE)


def recall(asker: Asker, query: Query) -> Finding:
    if _LATEST.search(query.about):
        turn = asker.turns[0]
        chips = (" · ".join(filter(None, (each.title, each.summary))) for each in turn.rulings if each.chip)
        lines = (*(f"{each.name}: {each.line}" for each in turn.said), *chips, _cut(turn.narration))
        return Finding(title="The last turn", lines=tuple(filter(None, lines)), cites=(_cite(turn),))
    wanted = stems(query.about) - _ASKING
    if found := _search(asker, query.about, wanted):
        return Finding(title="What is known", lines=tuple(found), cites=tuple(dict.fromkeys(found.values())))
    notes, table = asker.store.notes, asker.seat.table_id
    lines = (
        *["Nothing that has been told mentions that. This is the story so far."] * bool(wanted),
        *(row.text for row in notes.latest(table, ["summary"], 1, secrets=False)),
        *(_cut(row.text) for row in reversed(notes.latest(table, ["event"], MOST + 2, secrets=False))),
        *(
            f"Unfinished: {note_in(row).wording}"
            for row in notes.latest(table, ["promise", *UNFINISHED], MOST, secrets=False)
        ),
    )
    return Finding(
        title="The story so far",
        lines=lines or ("Nothing has happened yet.",),
        cites=(_JOURNAL,),
        suggestions=(suggest("What happened last turn?", "history", "last turn"),),
    )


def _search(asker: Asker, question: str, wanted: frozenset[str]) -> dict[str, Citation]:
    """Passages that share a word with the question, the nearest in meaning first."""
    situation, passages = asker.game.situation, dict[str, Citation]()
    for turn in asker.turns:
        for text in (
            *turn.narration.split("\n"),
            *(f"{each.title}: {each.summary}" for each in turn.rulings if each.summary),
        ):
            passages.setdefault(text.strip(), _cite(turn))
    told = " ".join(passages)
    for stem in sorted(wanted, key=lambda stem: (-len(stem), stem))[:SEARCHED]:
        kinds = ("event", *FACTS, *UNFINISHED, "lore")
        for row in asker.store.notes.latest(asker.seat.table_id, kinds, 20, secrets=asker.is_gm, containing=stem):
            if row.text[-60:] not in told:
                passages.setdefault(row.text if row.kind == "event" else note_in(row).wording, _JOURNAL)
    here: dict[str, Citation] = {}
    for who in asker.people_in(question, situation.present()):
        person = view_person(situation, who, secrets=asker.is_gm)
        if person.description not in " ".join(passages) or person.notes:
            here[f"{person.name}: {person.description} {person.notes}".strip()] = _JOURNAL
    sharing = [text for text in passages if wanted & stems(text)][:60]
    scores = dict(zip(sharing, asker.encoder.similarities(question, [text[:600] for text in sharing]), strict=True))
    best = sorted(sharing, key=lambda text: -scores[text] - 0.2 * len(wanted & stems(text)))[:MOST]
    return here | {_cut(text): passages[text] for text in best}


def _cite(turn: TurnView) -> Citation:
    name = shorten(turn.said[0].line, 40, placeholder="…") if turn.said else ""
    return Citation(kind="turn", name=name or ("The opening" if turn.number == 1 else "That turn"), turn=turn.number)


def _cut(text: str) -> str:
    return shorten(text, LONGEST, placeholder="…")
