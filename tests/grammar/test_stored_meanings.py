"""Meanings survive storage, and so do the conversations that version 0.1 stored."""

import json
from pathlib import Path

import pytest

from lexygen.grammar.meaning.storage import from_json, to_json
from lexygen.kg.errors import LexygenError

# Each line has the context that version 0.1 wrote, and its own answer to the follow-up.
STORED = [
    json.loads(line)
    for line in Path(__file__).with_name("contexts_of_0.1.jsonl").read_text().splitlines()
]


@pytest.mark.parametrize("stored", STORED, ids=lambda stored: stored["question"])
def test_a_released_context_takes_its_follow_up(shop, stored):
    answer, expected = shop.ask(stored["follow_up"], context=stored["context"]), stored["answer"]
    assert answer == expected if isinstance(expected, bool) else sorted(answer) == sorted(expected)
    meaning = shop.last.reading.meaning
    assert from_json(json.loads(json.dumps(to_json(meaning)))) == meaning


def test_fields_are_stored_by_name(shop):
    shop.ask("List the books")
    things = {"node": "IsA", "classes": ["http://example.org/shop#Book"]}
    assert shop.last.context["meaning"] == {
        "version": 2,
        "tree": {"node": "Rows", "things": {"node": "Things", "conditions": [things]}},
    }


def test_a_later_format_is_refused_with_its_cause():
    with pytest.raises(LexygenError, match="newer Lexygen"):
        from_json({"version": 3, "tree": {}})
