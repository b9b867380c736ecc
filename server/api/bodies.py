"""What requests to the API carry."""

from json import JSONDecodeError
from typing import Annotated, Self

from fastapi import Request
from pydantic import BaseModel, Field, model_validator

from ..actions import Action, Word
from ..library.files import check_nesting
from ..library.yaml_text import MAX_NESTING
from ..parameters import Faces, Number, RequestId
from ..play import PlayError
from ..play.orders import Order
from ..play.terms import Changes
from ..store.rows import Role
from ..studio.editions import Flaw


def too_deep() -> PlayError:
    return PlayError("invalid", "too_deep", f"A request can nest at most {MAX_NESTING} deep.")


async def shallow(request: Request) -> None:
    """Some fields take any JSON, and what reads them calls itself for each level."""
    if request.scope["route"].body_field and "json" in request.headers.get("content-type", ""):
        try:
            check_nesting(await request.json())
        except (JSONDecodeError, UnicodeDecodeError):
            return  # the route says what is wrong with it
        except (ValueError, RecursionError):
            raise too_deep() from None


class Body(BaseModel, extra="forbid"):
    pass


class Once(Body):
    request_id: RequestId | None = Field(default=None, description="Sent twice, it applies once.")


class NewTurn(Once):
    text: str | None = Field(default=None, description="What the hero does, or a slash command.")
    action: Action | None = Field(default=None, description="An action outright, which skips the judge.")
    who: Word | None = Field(default=None, description="For the GM: the hero or creature who acts.")
    waived: bool = Field(default=False, description="For the GM: it need not be known, paid for or in turn.")

    @model_validator(mode="after")
    def _one_or_the_other(self) -> Self:
        if (self.text is None) == (self.action is None):
            raise ValueError("give either text or an action")
        return self


class LastTurn(Body):
    turn: Number | None = Field(default=None, description="Act only if this is still the last turn.")


class NewAnswer(LastTurn, Changes):
    option: Word | None = Field(default=None, description="A key of the question's options; the first if left out.")
    declaration: Number | None = Field(default=None, description="The declaration that asks, if it is not a turn.")
    faces: Faces = Field(default=(), description="What real dice showed, in the order of the question's `dice`.")


class NewMessage(Once):
    text: str
    to: Number | None = Field(default=None, description="A seat's number, to whisper. The GM sees it too.")


class NewRoll(Once):
    dice: str = Field(description="Such as “2d6+3 for luck”.")
    secret: bool = Field(default=False, description="Shown only to whoever rolls, and to the GM.")


class NewOrder(Once, LastTurn):
    order: Order


class Narration(LastTurn):
    text: str | None = Field(default=None, description="In place of the storyteller's; theirs stands if left out.")


class Retelling(LastTurn):
    note: str = Field(default="", description="How a model is to tell it this time.")


class GoOn(Once, LastTurn):
    pass


class NewInvite(Body):
    role: Role = "player"


class PublicAddress(Body):
    address: Annotated[str, Field(max_length=300)] | None = Field(description="Where friends reach this server.")


class Fault(BaseModel):
    code: str
    message: str
    problems: tuple[Flaw, ...] = Field(default=(), description="Of a world, if they are why an edit was refused.")
