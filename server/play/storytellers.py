"""Which storyteller plays each role: a model of the host's, or the built-in one."""

import asyncio
from collections.abc import Mapping
from contextlib import aclosing
from typing import TYPE_CHECKING, Literal, NamedTuple, get_args

from pydantic import BaseModel

from ..providers import Connection, Provider
from ..providers.caller import Caller
from ..providers.interface import DEFAULT_MAX_TOKENS, Wire
from ..providers.lessons import Lessons
from ..providers.presets import is_on_this_machine, wire_of
from ..settings import Settings
from ..store import Store
from ..storyteller.builtin.encoder import Encoder
from ..storyteller.builtin.judge import BuiltInJudge
from ..storyteller.probe import Probe, probe
from .connections import Casting, ModelForm, RoleForm, Use, casting_from, checked, connection_from, from_environment
from .errors import PlayError
from .metering import Charge, Limits, Metered
from .records import Options

if TYPE_CHECKING:
    from ..providers.endpoint import Endpoint

__all__ = ["BUILT_IN", "GM", "SIDE_ROLES", "Charge", "Role", "SideRole", "StorytellerView", "Storytellers"]

BUILT_IN, GM = "built-in", "the GM"  # tellers that are no model
_NARRATOR, _LIMITS = "connection", "limits"  # the keys of stored settings; a side role's is its name

# The scribe summarises, off a turn's path. Counsel is the table-talk GM. Hob builds worlds, in the Studio.
Role = Literal["judge", "narrator", "scribe", "inventor", "counsel", "hob"]
SideRole = Literal["judge", "scribe", "inventor", "counsel", "hob"]
SIDE_ROLES: tuple[SideRole, ...] = get_args(SideRole)
Stored = Mapping[str, str]  # the settings in the database


class _Patience(NamedTuple):
    answer: float
    turn: float


# A CPU can take minutes to read a prompt.
_NEAR, _FAR = _Patience(answer=600, turn=600), _Patience(answer=120, turn=180)


class ModelView(BaseModel):
    model: str | None = None
    base_url: str | None = None
    has_key: bool = False
    wire: Wire | None = None
    max_tokens: int = DEFAULT_MAX_TOKENS
    context: int | None = None
    quirks: list[str] = []  # what its requests do without


class RoleView(ModelView):
    use: Use
    set_by_environment: bool


class StorytellerView(ModelView):
    """The narrator's model, and beside it the other roles'."""

    source: Literal["built-in", "page", "environment", "local"]
    judge: RoleView
    scribe: RoleView
    inventor: RoleView
    counsel: RoleView
    hob: RoleView
    warnings: list[str]


class Storytellers:
    def __init__(self, settings: Settings, store: Store, encoder: Encoder) -> None:
        self.built_in = BuiltInJudge(encoder)
        self._settings = settings
        self._store = store
        self._endpoints: dict[Connection, Endpoint] = {}
        self._lessons: dict[Connection, Lessons] = {}
        self._opening = asyncio.Lock()
        self._local: Connection | None = None
        self._environment = from_environment(settings)
        if settings.model:
            checked(self._environment)
        named: dict[SideRole, str | None] = {role: getattr(settings, f"{role}_model") for role in SIDE_ROLES}
        self._fixed = {role: self._named(name.strip()) for role, name in named.items() if name}
        self.fixed_limits = settings.model_dump(include=set(Limits.model_fields), exclude_none=True)

    def use_local(self, connection: Connection) -> None:
        """For as long as this server runs, in place of any other narrator."""
        self._local = checked(connection)

    async def connection(self, role: Role = "narrator") -> Connection | None:
        return self._connection(role, await self._stored())

    async def provider(self, role: Role, charge: Charge) -> Provider | None:
        """None where the built-in storyteller has the role. Its calls are counted, capped, timed and kept."""

        def look_up() -> tuple[Connection | None, Limits]:
            stored = self._store.settings()
            connection = self._connection(role, stored)
            return None if connection and self._has_no_story(charge.table_id) else connection, self._limits(stored)

        connection, limits = await asyncio.to_thread(look_up)
        if connection is None:
            return None
        async with self._opening:  # or each line of a first round would open a client of its own
            if connection not in self._endpoints:
                self._endpoints[connection] = await asyncio.to_thread(self._open, connection)
        return self._caller(connection, self._endpoints[connection], limits, role, charge)

    async def share_an_endpoint(self) -> bool:
        """Whether a judge that does not answer means a narrator that will not."""
        judge, narrator = await self.connection("judge"), await self.connection()
        return judge is None or narrator is None or (judge.base_url, judge.model) == (narrator.base_url, narrator.model)

    async def view(self) -> StorytellerView:
        return self._view(await self._stored())

    async def casting(self, role: SideRole) -> Casting:
        return self._casting(role, await self._stored())

    async def connect(self, form: ModelForm | None) -> None:
        """Sets the narrator. With no form, every role goes back to the built-in storyteller."""
        if self._local:
            message = "The model is set by --local. Restart without that to choose one here."
            raise PlayError("conflict", "set_by_environment", message)
        if self._environment.model:
            raise _set_by("MODEL")
        saved = checked(connection_from(form, await self._saved("narrator"))).model_dump_json() if form else None
        for key in (_NARRATOR,) if form else (_NARRATOR, *SIDE_ROLES):
            await asyncio.to_thread(self._store.put_setting, key, saved)

    async def cast(self, role: SideRole, form: RoleForm | None) -> None:
        """With no form, the role goes back to its default."""
        if role in self._fixed:
            raise _set_by(f"{role}_model")
        casting = casting_from(form, await self.connection(), await self._saved(role)) if form else None
        await asyncio.to_thread(self._store.put_setting, role, casting.model_dump_json() if casting else None)

    async def limits(self) -> Limits:
        return self._limits(await self._stored())

    async def in_brief(self) -> tuple[StorytellerView, Limits]:
        stored = await self._stored()
        return self._view(stored), self._limits(stored)

    async def set_limits(self, limits: Limits) -> None:
        """Changes those that were given."""
        given = limits.model_dump(exclude_unset=True)
        for name, value in self.fixed_limits.items():
            if given.pop(name, value) != value:
                raise _set_by(name)
        saved = Limits.model_validate_json(await asyncio.to_thread(self._store.setting, _LIMITS) or "{}")
        await asyncio.to_thread(
            self._store.put_setting, _LIMITS, saved.model_copy(update=given).model_dump_json(exclude_defaults=True)
        )

    async def test(self, form: ModelForm | None, role: Role = "narrator") -> list[Probe]:
        """Tries a connection without saving it; with no form, the one in use. What was learned of it is forgotten."""
        connection = await self._to_try(form, role)
        if connection is None:
            raise PlayError("conflict", "no_model", "No model is connected, so there is nothing to test.")
        self._lessons.pop(connection, None)
        only_narrates = role == "narrator" and (await self.casting("judge")).use != "narrator"
        async with aclosing(await asyncio.to_thread(self._open, connection)) as endpoint:
            caller = self._caller(connection, endpoint, await self.limits(), "test", Charge())
            return await probe(caller, only_narrates=only_narrates)

    async def close(self) -> None:
        for endpoint in self._endpoints.values():
            await endpoint.aclose()

    async def _to_try(self, form: ModelForm | None, role: Role) -> Connection | None:
        if form is None:
            return await self.connection(role)
        narrator, saved = await self.connection(), await self._saved(role)
        if role == "narrator":
            return checked(connection_from(form, saved))
        return casting_from(RoleForm.model_validate(dict(form)), narrator, saved).resolved(narrator)

    async def _stored(self) -> Stored:
        return await asyncio.to_thread(self._store.settings)

    def _limits(self, stored: Stored) -> Limits:
        return Limits.model_validate_json(stored.get(_LIMITS, "{}")).model_copy(update=self.fixed_limits)

    def _caller(
        self, connection: Connection, endpoint: "Endpoint", limits: Limits, role: str, charge: Charge
    ) -> Caller:
        return Caller(
            endpoint,
            self._lessons.setdefault(connection, Lessons(connection)),
            Metered(self._store, limits, endpoint.connection, role, charge),
            limits.turn_deadline or max(_patience(connection).turn, self._settings.model_timeout or 0),
            None if role in ("scribe", "test") else charge.began,
        )

    def _open(self, connection: Connection) -> "Endpoint":
        # The client takes most of a second to import, which a game with no model is spared.
        from ..providers.endpoint import Endpoint

        return Endpoint(self._with_key(connection), self._settings.model_timeout or _patience(connection).answer)

    def _has_no_story(self, table_id: str | None) -> bool:
        options = table_id and self._store.options(table_id)
        return Options.model_validate_json(options).no_story if options else False

    def _connection(self, role: Role, stored: Stored) -> Connection | None:
        if role != "narrator":
            return self._casting(role, stored).resolved(self._connection("narrator", stored))
        if self._local or self._environment.model:
            return self._local or self._environment
        saved = stored.get(_NARRATOR)
        return Connection.model_validate_json(saved) if saved else None

    def _casting(self, role: SideRole, stored: Stored) -> Casting:
        if role in self._fixed:
            return self._fixed[role]
        if saved := stored.get(role):
            return Casting.model_validate_json(saved)
        # On a CPU, a model's judging doubles the wait for each turn.
        return Casting(use="built-in" if self._local and role == "judge" else "narrator")

    def _named(self, name: str) -> Casting:
        if name in ("built-in", "narrator"):
            return Casting(use=name)
        return Casting(use="own", connection=checked(self._environment.model_copy(update={"model": name})))

    async def _saved(self, first: Role) -> list[Connection]:
        """The connections that were given on the page, whose keys a form may keep."""
        stored = await self._stored()
        found = {role: Casting.model_validate_json(stored[role]).connection for role in SIDE_ROLES if role in stored}
        narrator = stored.get(_NARRATOR)
        saved = {"narrator": Connection.model_validate_json(narrator) if narrator else None, **found}
        return [each for each in (saved.get(first), *saved.values()) if each]

    def _with_key(self, connection: Connection) -> Connection:
        """A key only ever goes to the address that it was given for."""
        if connection.api_key or connection.base_url != self._environment.base_url:
            return connection
        return connection.model_copy(update={"api_key": self._environment.api_key})

    def _view(self, stored: Stored) -> StorytellerView:
        narrator = self._connection("narrator", stored)
        castings = {role: self._casting(role, stored) for role in SIDE_ROLES}
        cast = {role: casting.resolved(narrator) for role, casting in castings.items()}
        roles = {
            role: RoleView(
                **dict(self._model_view(cast[role])), use=casting.use, set_by_environment=role in self._fixed
            )
            for role, casting in castings.items()
        }
        source = "local" if self._local else "environment" if self._environment.model else "page"
        lessons = (self._lessons.get(each) for each in dict.fromkeys((narrator, *cast.values())) if each)
        return StorytellerView(
            **dict(self._model_view(narrator)),
            source=source if narrator else "built-in",
            judge=roles["judge"],
            scribe=roles["scribe"],
            inventor=roles["inventor"],
            counsel=roles["counsel"],
            hob=roles["hob"],
            warnings=[each.warning for each in lessons if each and each.warning],
        )

    def _model_view(self, connection: Connection | None) -> ModelView:
        if connection is None:
            return ModelView()
        return ModelView(
            model=connection.model,
            base_url=connection.base_url,
            has_key=bool(self._with_key(connection).api_key),
            wire=wire_of(connection),
            max_tokens=connection.max_tokens,
            context=connection.context,
            quirks=sorted(self._lessons.get(connection, Lessons(connection)).quirks),
        )


def _patience(connection: Connection) -> _Patience:
    return _NEAR if is_on_this_machine(connection) else _FAR


def _set_by(name: str) -> PlayError:
    message = f"That is set by RULEBARD_{name.upper()}. Unset it and restart to choose here."
    return PlayError("conflict", "set_by_environment", message)
