"""Drawn meanings on drawn graphs give the rows that the reference interpreter gives."""

from collections import Counter

import pytest

from .comparing import outcomes, served

SEEDS = range(4)


@pytest.fixture(scope="module")
def virtuoso_url(tmp_path_factory):
    with served(SEEDS, tmp_path_factory.mktemp("drawn")) as url:
        yield url


@pytest.mark.parametrize("seed", SEEDS)
def test_on_oxigraph(seed, tmp_path):
    found = list(outcomes(seed, 200, tmp_path, None))
    assert [fault for _, _, fault in found if fault] == []
    assert Counter(outcome for _, outcome, _ in found)["right"] > 160


@pytest.mark.parametrize("seed", SEEDS)
def test_on_virtuoso(seed, tmp_path, virtuoso_url):
    """Its optimiser gives up on a few queries, which the user sees as an error."""
    found = [one for one in outcomes(seed, 50, tmp_path, virtuoso_url) if one[0] == "virtuoso"]
    assert [fault for _, outcome, fault in found if outcome == "wrong"] == []
    assert Counter(outcome for _, outcome, _ in found)["right"] > 15
