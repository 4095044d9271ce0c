import pytest

from .conversing import BOOKSHOP, asker


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    with asker(BOOKSHOP, tmp_path_factory.mktemp("cache")) as shop:
        yield shop
