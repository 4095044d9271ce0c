from pathlib import Path

import pytest

from tests.grammar.conversing import asker

FIRM = Path(__file__).with_name("firm.ttl")


@pytest.fixture(scope="session")
def firm(tmp_path_factory):
    with asker(FIRM, tmp_path_factory.mktemp("firm")) as firm:
        # The ranker's confidence changes with each training; what it ranks first should not.
        firm.takes_first_choice = True
        yield firm
