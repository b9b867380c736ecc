"""Templates to HTML."""

import json
import re
import secrets
import time
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any, cast

import segno
from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ...engine.words import plain, rulings
from ..play.party_views import MessageView
from ..play.views import Log, TurnView
from ..views.terms import stakes

STATUS = {"invalid": 422, "forbidden": 403, "missing": 404, "conflict": 409, "overloaded": 503}


def _paragraphs(text: str) -> list[str]:
    return [paragraph for paragraph in re.split(r"\s*\n\s*", text) if paragraph]


def _ago(moment: datetime) -> str:
    seconds = int(time.time() - moment.timestamp())
    return "just now" if seconds < 60 else f"{' '.join(plain.span(seconds).split()[:2])} ago"


def _until(moment: datetime) -> str:
    return " ".join(plain.span(max(int(moment.timestamp() - time.time()), 1)).split()[:2])


def _qr_code(url: str) -> Markup:
    """Dark on light in either theme, as some cameras read no other."""
    return Markup(segno.make_qr(url).svg_inline(omitsize=True, dark="#000", light="#fff", title="QR code of the link"))


def in_order(log: Log) -> list[TurnView | MessageView]:
    return sorted(
        (*log.turns, *log.messages),
        key=lambda item: (item.number, 0) if isinstance(item, TurnView) else (item.after_turn, item.id),
    )


_templates = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
cast("dict[str, Any]", _templates.filters).update(
    paragraphs=_paragraphs,
    ago=_ago,
    until=_until,
    span=plain.span,
    listed=plain.listed,
    sentence=plain.sentence,
    mid_sentence=plain.mid_sentence,
    stakes=stakes,
    qr_code=_qr_code,
    in_order=in_order,
    indented=partial(json.dumps, indent=1, ensure_ascii=False),
    signed=plain.signed,
    ordinal=plain.ordinal,
    step_text=rulings.step_text,
    roll_title=rulings.roll_title,
    edges=rulings.edges,
    pool_notes=rulings.pool_notes,
)


def new_request_id() -> str:
    return secrets.token_hex(12)


def fragment(template: str, /, **values: Any) -> str:
    return _templates.get_template(template).render(request_id=new_request_id(), **values)


def page(request: Request, template: str, status_code: int = 200, /, **values: Any) -> HTMLResponse:
    values = {"path": request.url.path, "is_host": False, **values}
    return HTMLResponse(fragment(template, **values), status_code)


def wants_page(request: Request) -> bool:
    """False for the script, which posts the same forms and asks for JSON."""
    return "text/html" in request.headers.get("accept", "")


def see(url: str) -> RedirectResponse:
    return RedirectResponse(url, 303)


async def fields_under(request: Request, family: str) -> dict[str, str]:
    """Those of a form that are named “FAMILY.KEY” and are filled in, by their keys."""
    fields = ((name.partition("."), " ".join(str(value).split())) for name, value in (await request.form()).items())
    return {key[:120]: value for (head, _, key), value in list(fields)[:500] if head == family and value}
