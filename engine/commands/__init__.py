"""What can be asked of the engine."""

from typing import Annotated

from pydantic import Field

from .conflicts import Act, Contend, Cross, Drop, SetGoal
from .deeds import (
    TYPICAL,
    Answer,
    Attempt,
    Augments,
    Doublings,
    FreeRoll,
    GiveLeave,
    Habit,
    KeepWorking,
    Leaning,
    LetGo,
    Rolled,
    Scope,
    SetHabit,
    Use,
)
from .fights import (
    Ambush,
    CallOff,
    Convene,
    Deploy,
    EndTurn,
    Engage,
    Flee,
    Foe,
    GoOn,
    HandRun,
    Intent,
    Move,
    Proceed,
    StartFight,
    Surrender,
)
from .goods import Basket, Equip, Hand, Trade
from .growth import (
    Advance,
    DropDraft,
    Improve,
    Invent,
    Invoke,
    KeepDraft,
    Learn,
    LevelUp,
    Regrain,
    Respend,
    Share,
    WriteSpirits,
)
from .story import Befall, Begin, Blow, Choose, Decree, Gift, Harm, Introduce, TakeRest, Wait, Wander

Command = Annotated[
    Use | Attempt | Choose | Begin | Wander | TakeRest | Wait | FreeRoll | Harm | Decree | HandRun | CallOff
    | StartFight | Engage | EndTurn | Convene | Ambush | Deploy | Contend | Act | Drop | SetGoal | Cross | Proceed
    | Move | Flee | Surrender | GoOn | SetHabit | Learn | KeepWorking | GiveLeave | LetGo | Invent | KeepDraft
    | DropDraft | Share | Improve | Advance | Invoke | WriteSpirits | Regrain | Respend | LevelUp | Equip | Trade
    | Hand | Gift | Befall | Introduce | Answer,
    Field(discriminator="do"),
]  # fmt: skip

__all__ = [
    "TYPICAL", "Act", "Advance", "Ambush", "Answer", "Attempt", "Augments", "Basket", "Befall", "Begin", "Blow",
    "CallOff", "Choose", "Command", "Contend", "Convene", "Cross", "Decree", "Deploy", "Doublings", "Drop",
    "DropDraft", "EndTurn", "Engage", "Equip", "Flee", "Foe", "FreeRoll", "Gift", "GiveLeave", "GoOn", "Habit",
    "Hand", "HandRun", "Harm", "Improve", "Intent", "Introduce", "Invent", "Invoke", "KeepDraft", "KeepWorking",
    "Leaning", "Learn", "LetGo", "LevelUp", "Move", "Proceed", "Regrain", "Respend", "Rolled", "Scope", "SetGoal",
    "SetHabit", "Share", "StartFight", "Surrender", "TakeRest", "Trade", "Use", "Wait", "Wander", "WriteSpirits",
]  # fmt: skip
