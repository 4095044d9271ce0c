from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest

from tests.grammar.conversing import asker

GRAPHS = Path(__file__).with_name("graphs")


@pytest.fixture(scope="session")
def asking(tmp_path_factory):
    """Gives the asker for a graph of graphs/, by its name."""
    folder = tmp_path_factory.mktemp("views")
    with ExitStack() as stack:
        yield cache(lambda name: stack.enter_context(asker(GRAPHS / f"{name}.ttl", folder)))
