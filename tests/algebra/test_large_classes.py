import pytest

from lexygen.agent import Chat
from lexygen.grammar.compiler import rankings
from lexygen.grammar.schema import sorts
from tests.agent.parts import values


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Top 3 cities by population", ["City 27", "City 28", "City 29"]),
        ("Which city has the highest population?", ["City 29"]),
        ("Which 2 cities have the lowest population?", ["City 0", "City 1"]),
    ],
)
def test_only_the_first_of_a_ranking_are_checked_for_their_class(
    question, expected, tmp_path, monkeypatch
):
    monkeypatch.setattr(sorts, "_LARGE_CLASS", 20)
    monkeypatch.setattr(rankings, "_SPARE_ROOM", 0)
    things = [("City", number, 100 + number) for number in range(30)]
    things += [("Country", number, 1000 + number) for number in range(4)] + [("Farm", 0, 1)]
    (file := tmp_path / "places.ttl").write_text(
        "@prefix : <http://example.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> ."
        + "".join(
            f' :{kind}{n} a :{kind} ; rdfs:label "{kind} {n}" ; :population {size} .'
            for kind, n, size in things
        )
    )
    with Chat(file, llm="none") as chat:
        turn = chat.ask(question)
    assert "FILTER EXISTS" in turn.sparql
    assert [value for value in values(turn) if not value.isdigit()] == expected
