"""What the README and the docs show is run, on the demo graph."""

import re
import shlex

import click
import pytest

from lexygen.agent.cli import lexygen
from lexygen.agent.config.settings import _TYPES
from lexygen.kg.support.resources import ROOT

PAGES = {
    page.relative_to(ROOT).as_posix(): page.read_text("utf-8")
    for page in sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/*.md")])
}
# In the table or list after this mark, a line is one conversation, and its turns are in italics.
DEMO_BLOCK = re.compile(r"<!-- demo -->\s*(.+?)(?:\n\n|\Z)", re.DOTALL)
ITALICS = re.compile(r"(?<!\*)\*([^*|]+)\*(?!\*)")


def fenced(language):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.DOTALL | re.MULTILINE)
    return [block for text in PAGES.values() for block in pattern.findall(text)]


def commands():
    """The arguments of each `lexygen` command, up to a pipe or a redirection."""
    lines = "\n".join(fenced("sh")).replace("\\\n", " ")
    found = re.findall(r"^(?:\S*/)?lexygen (.*)", lines, re.MULTILINE)
    return [shlex.split(re.split(r" [|>&]", line)[0], comments=True) for line in found]


def conversations():
    blocks = (block for text in PAGES.values() for block in DEMO_BLOCK.findall(text))
    marked = [ITALICS.findall(line) for block in blocks for line in block.splitlines()]
    asked = [words[2:3] for words in commands() if words[:2] == ["ask", "demo"]]
    return [turns for turns in marked + asked if turns and not turns[0].startswith("-")]


def test_the_pages_have_examples():
    assert len(conversations()) >= 5
    assert len(commands()) >= 20


@pytest.mark.parametrize("messages", conversations(), ids=lambda messages: messages[0])
def test_an_example_conversation_is_answered_without_a_model(demo, messages):
    conversation = demo.passing_conversation(" ".join(messages))
    *earlier, last = [demo.ask(message, conversation) for message in messages]
    assert all(turn.status in ("answered", "clarify") for turn in earlier), earlier
    assert last.status == "answered", last.text


@pytest.mark.parametrize("words", commands(), ids=" ".join)
def test_a_command_exists_with_its_options(words):
    command = lexygen
    while isinstance(command, click.Group):
        command, words = command.get_command(None, words[0]), words[1:]
    assert command is not None
    known = {name for option in command.params for name in (*option.opts, *option.secondary_opts)}
    assert {word for word in words if word.startswith("--")} <= known | {"--help"}


def test_the_python_examples_run(capsys):
    for block in fenced("python"):
        if 'Chat("demo"' in block:
            exec(block, {})
    assert "Lisbon" in capsys.readouterr().out


def test_every_setting_is_documented():
    assert [key for key in _TYPES if f"`{key}`" not in PAGES["docs/configuration.md"]] == []


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", PAGES[page]):
        target = (ROOT / page).parent / path if path else ROOT / page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
            assert anchor in slugs, f"{path}#{anchor}"
