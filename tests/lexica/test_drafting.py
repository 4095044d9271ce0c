import csv
import json

import pytest
from click.testing import CliRunner

from lexygen.agent.cli import lexicon_draft
from lexygen.agent.cli.lexicon import lexicon
from lexygen.exygen.models.model import CutReplyError, ModelError

from .staff import GRAPH, answer, chatting

ROWS = [
    {"kind": "noun", "meaning": "ex:px1", "en": "mentor; have", "de": "der Mentor"},
    {"kind": "verb", "meaning": 'ex:px2[ex:px3 = "F"]/ex:px4', "en": ["toil +at +in", "staff"]},
    {"kind": "class", "meaning": "ex:Site", "en": "site"},
    {"kind": "noun", "meaning": "^ex:heads", "from": "ex:Site", "en": "headcount"},
    {"kind": "noun", "meaning": "ex:invented", "en": "=HYPERLINK(1)"},
]
MENDED = {"kind": "noun", "meaning": "ex:heads", "from": "ex:Site", "en": "headcount"}


class Model:
    name, context_size = "scripted", 100_000

    def __init__(self, first):
        self.first, self.prompts = first, []

    def count_tokens(self, text):
        return len(text) // 4

    def complete(self, messages):
        self.prompts.append(messages)
        if len(messages) > 2:
            return json.dumps(MENDED)
        return self.first() if "ex:px1" in messages[1]["content"] else "Nothing to add."


@pytest.fixture
def draft(tmp_path, monkeypatch):
    def run(model, *options):
        monkeypatch.setattr(lexicon_draft, "model_of", lambda settings: model)
        (tmp_path / "graph.ttl").write_text(GRAPH)
        command = ["draft", str(tmp_path / "graph.ttl"), "--llm", "http://127.0.0.1:9/v1"]
        return CliRunner().invoke(lexicon, [*command, *options])

    return run


def test_a_draft_is_checked_mended_and_usable(draft, tmp_path):
    model = Model(lambda: f"Here you are:\n```json\n{json.dumps(ROWS, indent=2)}\n```")
    result = draft(model, "-o", str(tmp_path / "draft.csv"))
    sheet = (tmp_path / "draft.csv").read_text("utf-8-sig")
    rows = [row for row in csv.DictReader(sheet.splitlines()) if row["example"]]
    assert [row["en"] for row in rows] == ["mentor", "toil +at +in; staff", "headcount"]
    assert rows[0]["example"] in ("Ann → Bob", "Bob → Cem")
    assert "does not use the property ex:invented" in result.stderr
    assert '"Northgate"' in model.prompts[0][0]["content"]
    assert any("its reverse does: ex:heads" in each[-1]["content"] for each in model.prompts)
    with chatting(tmp_path, GRAPH, sheet) as chat:
        assert answer(chat, "Who toils at Southgate?") == {"Bob"}
        assert answer(chat, "Wer ist der Mentor von Ann?") == {"Bob"}


def test_the_whole_rows_of_a_cut_reply_are_kept(draft):
    def cut():
        raise CutReplyError(json.dumps(ROWS[0]) + "\n" + json.dumps(ROWS[1])[:-9])

    result = draft(Model(cut))
    assert ("mentor" in result.stdout, "toil" in result.stdout) == (True, False)
    assert "cut off" in result.stderr


def test_a_failure_writes_no_file_and_an_old_file_costs_no_call(draft, tmp_path):
    def fail():
        raise ModelError("The server is down.")

    output, model = tmp_path / "draft.csv", Model(fail)
    assert "The server is down." in str(draft(model, "-o", str(output)).exception)
    assert "no usable row" in str(draft(Model(lambda: "Sorry."), "-o", str(output)).exception)
    assert not output.exists()
    output.write_text("edits")
    assert "may hold edits" in str(draft(unused := Model(fail), "-o", str(output)).exception)
    assert (unused.prompts, output.read_text()) == ([], "edits")
