"""What requests to the API carry."""

from typing import Self

from pydantic import BaseModel, Field, model_validator

from ..actions import Action, Word
from ..parameters import RequestId, TurnNumber


class Body(BaseModel, extra="forbid"):
    pass


class NewTurn(Body):
    text: str | None = Field(default=None, description="What the hero does, or a slash command.")
    action: Action | None = Field(default=None, description="An action outright, which skips the judge.")
    request_id: RequestId | None = Field(default=None, description="Sent twice, it makes one turn.")

    @model_validator(mode="after")
    def _one_or_the_other(self) -> Self:
        if (self.text is None) == (self.action is None):
            raise ValueError("give either text or an action")
        return self


class LastTurn(Body):
    turn: TurnNumber | None = Field(default=None, description="Act only if this is still the last turn.")


class NewAnswer(LastTurn):
    option: Word | None = Field(default=None, description="A key of the question's options; the first if left out.")


class TableOptions(Body):
    by_hand: bool = Field(description="Whether the hero's checks and attacks wait to be thrown.")


class Fault(BaseModel):
    code: str
    message: str
