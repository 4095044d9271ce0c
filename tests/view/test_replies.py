"""What a reply takes from the view, beyond the rows of its query."""

from contextlib import ExitStack
from functools import cache

import pytest
from click.testing import CliRunner

from lexygen.agent import Chat
from lexygen.agent.cli import lexygen as command

from .conftest import GRAPHS


@pytest.fixture(scope="module")
def chat():
    with ExitStack() as stack:
        yield cache(lambda name: stack.enter_context(Chat(GRAPHS / f"{name}.ttl", llm="none")))


@pytest.mark.parametrize(
    ("graph", "question", "told"),
    [
        ("organisation", "Is Rye a member of the Wool League?", "status: applicant"),
        ("organisation", "Which towns are members of the Wool League?", "Rye (status: applicant)"),
        ("cube", "What was the population of Northby in 2019?", "own total is used"),
        ("wikibase", "Who is the mayor of Ashwick?", "Olaf Quist (start time:"),
        ("small-idioms", "Which books have the subject Birds?", "includes its narrower categories"),
        ("small-idioms", "Who are the authors of Tide Tables?", "Zed Barrow and Amy Holt"),
        ("small-idioms", "What are the chapters of Dry Stone?", "Quarry and Footing"),
        ("small-idioms", "Who is the reviewer of Moor Paths?", "Ulf Tarn"),
        ("small-idioms", "Tell me about Pia Sorrel", "61"),
        ("linked-art", "Tell me about Grey Estuary", "artist: Ines Vell"),
        ("linked-art", "Tell me about Grey Estuary", "creation date: 1888;"),
    ],
)
def test_the_reply_tells(chat, graph, question, told):
    text = chat(graph).ask(question, None).text
    assert told in text
    assert "unnamed" not in text


def test_nothing_is_said_of_a_category_with_none_below_it(chat):
    assert (
        "narrower" not in chat("small-idioms").ask("Which books have the subject Owls?", None).text
    )


def test_a_blank_node_takes_follow_ups(chat):
    chat("small-idioms").ask("Who is the reviewer of Tide Tables?", "blank")
    assert "61" in chat("small-idioms").ask("How old is she?", "blank").text
    chat("small-idioms").ask("How old is Pia Sorrel?", "blank")
    assert "35" in chat("small-idioms").ask("And Ulf Tarn?", "blank").text


def test_bookkeeping_answers_when_named_and_is_never_offered(chat):
    small = chat("small-idioms")
    assert "checked by" in small.ask("What is the change note of Tide Tables?", None).text
    assert not [q for q in small.knowledge.grammar.suggestions("en", 12) if "note" in q]


def test_the_commands_print_the_view():
    def run(name):
        return CliRunner().invoke(command, [name, str(GRAPHS / "linked-art.ttl"), "--llm", "none"])

    assert "CIDOC-CRM" in run("index").stderr
    printed = run("view").stdout
    assert "  artist (view:artist) → person: 3\n" in printed
    assert (
        "view:birth_place: ?s crm:P98i_was_born ?s_via1 . ?s_via1 crm:P7_took_place_at ?o ."
        in printed
    )
