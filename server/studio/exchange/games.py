"""A whole game as a file: its rows, and the world that it pinned."""

import secrets
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from io import BytesIO
from typing import Any, cast
from zipfile import ZIP_DEFLATED, ZipFile

from pydantic import ValidationError
from pydantic_core import from_json
from sqlmodel import SQLModel

from ....engine import Ruling, SecretDice, State, World
from ....engine.audit import explain
from ....engine.field.travel import Traveller
from ....engine.record import Record
from ....engine.state import Fight
from ....engine.words.plain import listed
from ...actions import Asking
from ...library import FileProblems
from ...library.files import Source
from ...play.counsel.cards import AGREED, Proposal
from ...play.counsel.findings import Answer
from ...play.errors import no_such_table
from ...play.game import Game
from ...play.logbook import written_out
from ...play.records import COMMANDS, RULINGS, SAID, Choices, Options, Said, UndoAsked
from ...play.views import Outlook, view_standing
from ...store import DeclarationRow, EntryRow, Pin, SeatRow, Snapshot, Stale, Store, TableRow, TurnRow
from ...store.rows import OPEN
from ...store.transfer import GAME_ROWS, Row, catalog_columns, key_column
from .formats import Download, Identified, Imported, as_json_file, body_of, counted, file_name, marked, shaped
from .uploads import GAME_FILE

WITHHELD = {
    "tables": {"id", "waits_for", "deadline"},  # a timer starts afresh
    "seats": {"token", "here_until"},
    "turns": {"lease"},
    "declarations": {"lease"},
    "exchanges": {"lease"},
    "notes": {"vector"},  # it is worked out again when it is needed
}
_JSON: Mapping[str, Mapping[str, Callable[[str], object]]] = {
    "tables": {"options": Options.model_validate_json},
    "seats": {"made": Traveller.model_validate_json, "choices": Choices.model_validate_json},
    "turns": {
        "said": SAID.validate_json,
        "asking": Asking.model_validate_json,
        "refused": COMMANDS.validate_json,
        "undo_asked": UndoAsked.model_validate_json,
        "world_before": Pin.model_validate_json,
    },
    "entries": {"rulings": RULINGS.validate_json, "state": State.model_validate_json},
    "declarations": {"said": Said.model_validate_json, "asking": Asking.model_validate_json},
    "messages": {"ruling": Ruling.model_validate_json},
    "exchanges": {"answer": Answer.model_validate_json},
    "cards": {"proposal": Proposal.model_validate_json, "agreed": AGREED.validate_json},
}
Rows = dict[str, list[SQLModel]]


class GameFile(Record):
    catalogs: dict[str, dict[str, Any]]
    rows: dict[str, list[Row]]


def export_game(store: Store, table_id: str) -> Download:
    rows = store.transfer.rows(table_id)
    if rows is None:
        raise no_such_table()
    table = rows["tables"][0]
    table["options"] = _without_webhook(table["options"])
    _unseal(rows)
    digests = {row[column] for name in rows for column in catalog_columns(name) for row in rows[name] if row[column]}
    catalogs = {digest: from_json(store.catalog(digest)) for digest in sorted(digests)}
    kept = {name: [_kept(name, row) for row in each] for name, each in rows.items()}
    packed = BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        archive.writestr(GAME_FILE, as_json_file(marked("game", {"catalogs": catalogs, "rows": kept}), indent=None))
    return Download(file_name(table["title"], "game.zip"), "application/zip", packed.getvalue())


def identify_game(source: Source) -> Identified:
    rows = body_of(source, GameFile).rows
    table = _only_table(source, rows)
    heroes = [str(seat.get("hero_name")) for seat in rows.get("seats", ()) if seat.get("hero") and not seat.get("left")]
    turns = counted(sum(not turn.get("undone") for turn in rows.get("turns", ())), "turn")
    summary = f"{turns} in {table.get('world_name')}{f', with {listed(heroes)}' if heroes else ''}"
    return Identified(kind="game", name=str(table.get("title")), summary=summary)


def import_game(store: Store, source: Source) -> Imported:
    """Always as a new one, beside the original if that is here."""
    file = body_of(source, GameFile)
    _only_table(source, file.rows)
    if unknown := sorted(file.rows.keys() - GAME_ROWS.keys()):
        raise _damaged(source, f"“{unknown[0]}” needs a newer Rulebard", "rows")
    worlds = {old: shaped(source, World, world, "catalogs", old) for old, world in file.catalogs.items()}
    # Games share a catalog by its digest, so the file's word for that is not taken.
    pinned = {old: written_out(world) for old, world in worlds.items()}
    digests = {old: digest for old, (digest, _) in pinned.items()}
    table_id = secrets.token_hex(6)
    rows = {name: list(_read(source, name, file.rows.get(name, ()), table_id, digests)) for name in GAME_ROWS}
    table, seats = cast("TableRow", rows["tables"][0]), cast("list[SeatRow]", rows["seats"])
    table.options = _without_webhook(table.options)
    _try_out(source, {digests[old]: world for old, world in worlds.items()}[table.catalog], rows)
    try:
        store.transfer.add(dict(pinned.values()), rows)
    except Stale:
        raise _damaged(source, "two rows have one number", "rows") from None
    guests = [seat.name for seat in seats[1:] if not seat.left]
    links = f"Links to seats do not travel. On the party's page, make a new link for {listed(guests)}."
    return Imported(kind="game", name=table.title, table=table_id, notes=(links,) if guests else ())


def _without_webhook(options: str) -> str:
    read = Options.model_validate_json(options)
    return read.but(webhook="").model_dump_json() if read.webhook else options


def _unseal(rows: Mapping[str, Sequence[Row]]) -> None:
    """The host may be one of those who duel, so no file holds a Drop. An imported game makes an open one afresh."""

    def blank(said: Said) -> Said:
        return said.but(actions=tuple(action for action in said.actions if action.do != "drop"))

    def afresh(fight: Fight) -> Fight:
        now = fight.contest
        waiting = now and tuple(dict.fromkeys((*now.waiting, *(seal.who for seal in now.sealed))))
        return fight.but(contest=now and now.but(sealed=(), waiting=waiting))

    for row in (each for each in rows["turns"] if '"drop"' in each["said"]):
        row["said"] = SAID.dump_json(tuple(map(blank, SAID.validate_json(row["said"])))).decode()
    for row in (each for each in rows["declarations"] if '"drop"' in each["said"]):
        row["said"] = blank(Said.model_validate_json(row["said"])).model_dump_json()
    for row in (each for each in rows["entries"] if '"sealed":[{' in each["state"]):
        state = State.model_validate_json(row["state"])
        row["state"] = state.but(conflicts=tuple(map(afresh, state.conflicts))).model_dump_json()


def _kept(name: str, row: Row) -> Row:
    return {key: value for key, value in row.items() if key != "table_id" and key not in WITHHELD.get(name, ())}


def _only_table(source: Source, rows: Mapping[str, Sequence[Row]]) -> Row:
    if len(rows.get("tables", ())) != 1:
        raise _damaged(source, "there should be one table", "rows")
    return rows["tables"][0]


def _read(
    source: Source, name: str, rows: Sequence[Row], table_id: str, digests: Mapping[str, str]
) -> Iterator[SQLModel]:
    model, pins = GAME_ROWS[name], catalog_columns(name)
    for index, given in enumerate(rows):
        place, row = ("rows", name, index), {**_kept(name, given), key_column(name): table_id}
        if unknown := sorted(row.keys() - model.model_fields.keys()):
            raise _damaged(source, f"“{unknown[0]}” needs a newer Rulebard", *place)
        made = shaped(source, model, row, *place)
        for column, value in made.model_dump().items():
            if column in pins and value is not None:
                if value not in digests:
                    raise _damaged(source, "its world is not in the file", *place, column)
                setattr(made, column, digests[value])
            elif cause := _fault_in(value, _JSON.get(name, {}).get(column)):
                raise _damaged(source, cause, *place, column)
        yield made


def _fault_in(value: object, read: Callable[[str], object] | None) -> str | None:
    if isinstance(value, int | float) and not 0 <= value < (2**31 if isinstance(value, int) else 2**33):
        return "this number is out of range"
    try:
        if isinstance(value, str):
            (read or str.encode)(value)
    except UnicodeEncodeError:
        return "this text is damaged"
    except ValidationError as error:
        return "; ".join(": ".join((*map(str, each.place), each.cause)) for each in list(explain(error))[:3])
    return None


def _try_out(source: Source, world: World, rows: Rows) -> None:
    """That its rows hang together, and that each seat can be shown its table."""
    table, seats = cast("TableRow", rows["tables"][0]), cast("list[SeatRow]", rows["seats"])
    turns = sorted(cast("list[TurnRow]", rows["turns"]), key=lambda turn: turn.number)
    entries = {entry.revision: entry for entry in cast("list[EntryRow]", rows["entries"])}
    standing = [turn for turn in turns if not turn.undone]
    latest = max(getattr(row, "revision", 0) for each in rows.values() for row in each)
    faults = {
        f"dice of the kind “{table.dice_algorithm}” need a newer Rulebard": table.dice_algorithm
        != SecretDice.algorithm,
        "a seat is missing": not seats or [seat.number for seat in seats] != list(range(1, len(seats) + 1)),
        "a turn is missing": not standing
        or standing[0].number != 1
        or not len(turns) == turns[-1].number == table.turns,
        "a state is missing": not {table.head, *(turn.before for turn in standing)} <= entries.keys(),
        "a row is newer than its table": latest > table.revision,
    }
    for cause in filter(faults.get, faults):
        raise _damaged(source, cause)
    rulings: defaultdict[int, list[str]] = defaultdict(list)
    for entry in entries.values():
        rulings[entry.turn].append(entry.rulings)
    declared = [row for row in cast("list[DeclarationRow]", rows["declarations"]) if row.status in OPEN]
    game = Game(world, Snapshot(table, entries[table.head].state, standing[-1:], rulings, seats, declared))
    try:
        game.dice.at("", "", 0)
        for seat in game.seats.values():
            view_standing(game, seat, None, Outlook())
    except Exception as error:  # whatever would have broken its page
        raise _damaged(source, f"the game does not fit the world that is saved with it ({error})") from None


def _damaged(source: Source, cause: str, *place: str | int) -> FileProblems:
    return FileProblems(source.problem(place, cause))
