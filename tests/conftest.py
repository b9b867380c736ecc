import os

import pytest
import respx
from fastapi.testclient import TestClient
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings
from party import Party
from postgres import Postgres

from rulebard.engine.rehearsal.run import LoadedDice
from rulebard.server.app import create_app
from rulebard.server.collector import collect_seldom
from rulebard.server.house import House
from rulebard.server.settings import Settings
from rulebard.server.storyteller.builtin.encoder import Encoder
from rulebard.server.storyteller.builtin.judge import BuiltInJudge
from support import MODEL_URL, TOKEN, Game, Model, connect_model

hypothesis_settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
hypothesis_settings.load_profile("seeded")
collect_seldom()


def _move_home(monkeypatch, home):
    """No test sees the developer's own games, model or key."""
    for name in [name for name in os.environ if name.startswith(("RULEBARD_", "OPENAI_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("RULEBARD_HOME", str(home))
    monkeypatch.setenv("RULEBARD_HOST_TOKEN", TOKEN)
    for setting in ("GRACE_SECONDS", "REQUESTS_PER_MINUTE"):
        monkeypatch.setenv(f"RULEBARD_{setting}", "0")
    for cap in ("SEAT", "TABLE"):  # or a long game would pass to the built-in storyteller part of the way through
        monkeypatch.setenv(f"RULEBARD_{cap}_TOKENS", "0")
    return home


def _start(encoder):
    return TestClient(create_app(House(Settings(), encoder)), headers={"Authorization": f"Bearer {TOKEN}"})


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    return _move_home(monkeypatch, tmp_path / "home")


@pytest.fixture(scope="session")
def postgres():
    if Postgres.programs() is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed")
    with Postgres() as postgres:
        yield postgres


@pytest.fixture
def on_postgres(postgres, home, monkeypatch):
    monkeypatch.setenv("RULEBARD_DATABASE_URL", url := postgres.new_database())
    return url


@pytest.fixture(params=["sqlite", "postgres"])
def database(request, home):
    """The URL that servers will use. Ask for it before anything that starts one."""
    return request.getfixturevalue("on_postgres") if request.param == "postgres" else Settings().database()


@pytest.fixture(scope="session")
def encoder():
    encoder = Encoder()
    assert encoder.load(), encoder.trouble
    listener = BuiltInJudge(encoder).load().listener
    assert listener.wait(), listener.trouble
    return encoder


@pytest.fixture
def serve(encoder):
    """Starts the application on the test's data folder, as often as a test wants to restart it."""
    return lambda: _start(encoder)


@pytest.fixture
def client(serve):
    with serve() as client:
        yield client


@pytest.fixture
def game(client):
    return Game(client)


@pytest.fixture(scope="module")
def lasting_client(encoder, tmp_path_factory):
    with pytest.MonkeyPatch.context() as monkeypatch:
        _move_home(monkeypatch, tmp_path_factory.mktemp("home"))
        client = _start(encoder)
    with client:
        yield client


@pytest.fixture
def server(lasting_client):
    """One server for a whole file, emptied after each test: starting one takes longer than most tests do."""
    yield lasting_client
    for table in lasting_client.get("/api/tables").json():
        lasting_client.delete(f"/api/tables/{table['id']}")
    for world in lasting_client.get("/api/studio/worlds").json():
        lasting_client.delete(f"/api/studio/worlds/{world['id']}")
    lasting_client.delete("/api/storyteller")
    lasting_client.put("/api/address", json={"address": None})
    lasting_client.cookies.clear()


@pytest.fixture
def dice(monkeypatch):
    """What every die of a size shows at any table. A test can change it; at first, every attack misses."""
    faces = {"d20": 2}
    monkeypatch.setattr("rulebard.server.play.game.Game.dice", property(lambda _: LoadedDice(faces)))
    return faces


@pytest.fixture
def party(server, dice):
    """The host plays the wizard, and Ann the cleric."""
    party = Party(server)
    party.ann = party.join("Ann", hero="cleric")
    return party


@pytest.fixture
def endpoint(encoder):
    """A mocked Chat Completions endpoint. Any other request fails the test."""
    model = Model()
    with respx.mock(using="httpcore2", assert_all_called=False) as router:
        router.post(f"{MODEL_URL}/chat/completions").mock(side_effect=model)
        model.router = router
        yield model
    assert not model.replies, "the model was asked less often than the test expected"


@pytest.fixture
def model(endpoint, client):
    """The mocked endpoint, connected as the storyteller."""
    connect_model(client)
    return endpoint
