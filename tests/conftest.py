import os

import pytest
import respx
from fastapi.testclient import TestClient
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from rulebard.server.app import create_app
from rulebard.server.play import House
from rulebard.server.settings import Settings
from rulebard.server.storyteller.builtin.encoder import Encoder
from support import MODEL_URL, TOKEN, Game, Model

hypothesis_settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the developer's own games, model or key."""
    for name in [name for name in os.environ if name.startswith(("RULEBARD_", "OPENAI_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("RULEBARD_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("RULEBARD_HOST_TOKEN", TOKEN)
    return tmp_path / "home"


@pytest.fixture(scope="session")
def encoder():
    encoder = Encoder()
    assert encoder.load(), encoder.trouble
    return encoder


@pytest.fixture
def serve(encoder):
    """Starts the application on the test's data folder, as often as a test wants to restart it."""

    def start():
        app = create_app(House(Settings(), encoder))
        return TestClient(app, headers={"Authorization": f"Bearer {TOKEN}"})

    return start


@pytest.fixture
def client(serve):
    with serve() as client:
        yield client


@pytest.fixture
def game(client):
    return Game(client)


@pytest.fixture
def endpoint(encoder):
    """A mocked Chat Completions endpoint. Any other request fails the test."""
    model = Model()
    with respx.mock(using="httpcore2", assert_all_called=False) as router:
        router.post(f"{MODEL_URL}/chat/completions").mock(side_effect=model)
        yield model
    assert not model.replies, "the model was asked less often than the test expected"


@pytest.fixture
def model(endpoint, client):
    """The mocked endpoint, connected as the storyteller."""
    form = {"model": "bard-1", "base_url": MODEL_URL, "api_key": "sk-secret-key"}
    assert client.put("/api/storyteller", json=form).status_code == 200
    return endpoint
