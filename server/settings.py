"""What the environment sets."""

from pathlib import Path
from typing import Literal

from platformdirs import user_data_path
from pydantic import Field, HttpUrl, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

from .providers.interface import MIN_CONTEXT, Wire
from .providers.presets import PresetId

MAX_REPLY, MAX_CONTEXT, MAX_CAP, MAX_DEADLINE = 100_000, 2_000_000, 1_000_000_000, 3600
_DATABASE_FILE = "rulebard.sqlite3"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="RULEBARD_", env_ignore_empty=True, validate_by_name=True)

    home: Path = Field(default_factory=lambda: user_data_path("rulebard", appauthor=False))
    database_url: str | None = None
    host_token: SecretStr | None = None
    address: HttpUrl | None = None
    log: Literal["text", "json"] = "text"
    grace_seconds: float = Field(default=20, ge=0, le=MAX_DEADLINE)
    requests_per_minute: int = Field(default=1200, ge=0)
    turns_at_once: int = Field(default=80, ge=1)
    model: str | None = None
    judge_model: str | None = None
    scribe_model: str | None = None
    inventor_model: str | None = None
    counsel_model: str | None = None
    hob_model: str | None = None
    preset: PresetId | None = None
    wire: Wire | None = None
    max_tokens: int | None = Field(default=None, ge=16)
    context: int | None = Field(default=None, ge=MIN_CONTEXT, le=MAX_CONTEXT)
    model_timeout: float | None = Field(default=None, gt=0)
    turn_deadline: float | None = Field(default=None, gt=0, le=MAX_DEADLINE)
    seat_tokens: int | None = Field(default=None, ge=0, le=MAX_CAP)
    table_tokens: int | None = Field(default=None, ge=0, le=MAX_CAP)
    local_threads: int | None = Field(default=None, ge=1, le=512)
    openai_base_url: str | None = Field(default=None, validation_alias="OPENAI_BASE_URL")
    openai_api_key: SecretStr | None = Field(default=None, validation_alias="OPENAI_API_KEY")

    @property
    def worlds_folder(self) -> Path:
        return self.home.expanduser() / "worlds"

    @property
    def models_folder(self) -> Path:
        return self.home.expanduser() / "models"

    @property
    def backups_folder(self) -> Path:
        return self.home.expanduser() / "backups"

    @property
    def has_database(self) -> bool:
        return self.database_url is not None or (self.home.expanduser() / _DATABASE_FILE).exists()

    def database(self) -> str:
        """The database's URL. The default is a file in a folder that only its owner can read, as it holds keys."""
        if self.database_url is not None:
            return self.database_url
        home = self.home.expanduser()
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        file = home / _DATABASE_FILE
        if not file.exists():
            file.touch(mode=0o600)
        return f"sqlite:///{file}"
