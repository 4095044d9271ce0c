import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    """One LEXYGEN_HOME for the whole run, so that a graph is prepared once."""
    folder = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("LEXYGEN_")]:
            patch.delenv(name)
        patch.setenv("LEXYGEN_HOME", str(folder))
        yield folder


@pytest.fixture
def fresh_home(tmp_path, monkeypatch):
    """An empty LEXYGEN_HOME for one test."""
    monkeypatch.setenv("LEXYGEN_HOME", str(tmp_path / "home"))
    return tmp_path / "home"
