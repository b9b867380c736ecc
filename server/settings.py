"""What the environment sets."""

from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

from .providers.interface import DEFAULT_MAX_TOKENS


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="RULEBARD_", env_ignore_empty=True, validate_by_name=True)

    home: Path = Field(default_factory=lambda: user_data_path("rulebard", appauthor=False))
    database_url: str | None = None
    host_token: SecretStr | None = None
    model: str | None = None
    model_timeout: float = Field(default=120, gt=0)
    max_tokens: int = Field(default=DEFAULT_MAX_TOKENS, ge=16)
    openai_base_url: str | None = Field(default=None, validation_alias="OPENAI_BASE_URL")
    openai_api_key: SecretStr | None = Field(default=None, validation_alias="OPENAI_API_KEY")

    @property
    def worlds_folder(self) -> Path:
        return self.home.expanduser() / "worlds"

    def database(self) -> str:
        """The database's URL. The default is a file in a folder that only its owner can read, as it holds keys."""
        if self.database_url is not None:
            return self.database_url
        home = self.home.expanduser()
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        file = home / "rulebard.sqlite3"
        if not file.exists():
            file.touch(mode=0o600)
        return f"sqlite:///{file}"
