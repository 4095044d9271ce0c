import uuid
from contextlib import ExitStack

import pytest

from lexygen.agent import Chat
from lexygen.agent.knowledge import parts as knowledge

from .parts import CLUB, ScriptedModel
from .quick_embedder import TrigramEmbedder


@pytest.fixture(scope="module", autouse=True)
def quick_embedder():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(knowledge, "SentenceEmbedder", TrigramEmbedder)
        yield


@pytest.fixture(scope="session")
def club_file(tmp_path_factory):
    file = tmp_path_factory.mktemp("club") / "club.ttl"
    file.write_text(CLUB)
    return file


@pytest.fixture
def open_club(club_file):
    """Opens Chats that share their conversations and lessons, and no other test's."""
    name = uuid.uuid4().hex
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(
            Chat(club_file, **{"name": name, "llm": "none", **options})
        )


@pytest.fixture
def club(open_club):
    return open_club()


@pytest.fixture(scope="module")
def demo(quick_embedder):
    with Chat("demo", llm="none") as chat:
        yield chat


@pytest.fixture
def model():
    with ScriptedModel() as server:
        yield server
        server.shutdown()
