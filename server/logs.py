"""The server's log. An error's own words can quote a story or a key, so the JSON log gives only its kind and place."""

import json
import logging
import traceback
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from .store import StoreError

_FIELDS = ("route", "status", "ms", "table", "turn")


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        args = record.args if isinstance(record.args, tuple) else ()
        shown = tuple(_named(each) if isinstance(each, BaseException) else each for each in args)
        # Only Rulebard's own messages are known to hold nothing private.
        is_ours = record.name.startswith("rulebard.")
        line: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": str(record.msg) % shown if shown and is_ours else str(record.msg).partition("\n")[0],
        }
        line |= {name: getattr(record, name) for name in _FIELDS if getattr(record, name, None) is not None}
        if record.exc_info and (error := record.exc_info[1]):
            frames = traceback.extract_tb(error.__traceback__)
            line["error"] = _named(error)
            line["trace"] = [f"{'/'.join(Path(each.filename).parts[-2:])}:{each.lineno} {each.name}" for each in frames]
        return json.dumps(line)


def keep_log(style: Literal["text", "json"]) -> None:
    """On standard error. As text it has only what went wrong; as JSON, each request too."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines() if style == "json" else logging.Formatter("%(levelname)s: %(message)s"))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("rulebard").setLevel(logging.INFO if style == "json" else logging.WARNING)


def _named(error: BaseException) -> str:
    return str(error) if isinstance(error, StoreError) else type(error).__name__
