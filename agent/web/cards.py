"""The opening and each turn as plain data, from which the page draws a card."""

from dataclasses import dataclass, field
from typing import Any

from ...grammar.language.replies import replies
from ...grammar.understanding import Outcome
from ...kg.sparql.prefixes import shorten
from ...kg.stores.graph import Result
from ..chat import Chat
from ..knowledge.parts import Knowledge
from ..knowledge.title import graph_title
from ..reply.answers import above_table
from ..reply.columns import Columns
from ..reply.figures import with_figure
from ..turn_record import Turn
from .chart import chart_of
from .class_picture import class_picture
from .facts import facts_of
from .history import StoredTurn
from .messages import Card
from .sparql_layout import lay_out
from .table import Table, table_of
from .term_names import TermNames
from .texts import all_texts

# The page fetches the other rows when someone sorts the table or asks for more.
_FIRST_ROWS = 50
_STARTERS = 6
_CELLS_IN_A_SENTENCE = 4
_UNFINISHED = ("stopped", "interrupted")

STILL_RUNNING: Card = {"kind": "working", "step": "wait"}


@dataclass
class _Prepared:
    """What is kept for each language, while the graph stays the same."""

    knowledge: Knowledge
    openings: dict[str, Card] = field(default_factory=dict)
    term_names: dict[str, TermNames] = field(default_factory=dict)


class Cards:
    def __init__(self, chat: Chat) -> None:
        self._chat = chat
        self._last = _Prepared(chat.knowledge)

    @property
    def _prepared(self) -> _Prepared:
        if self._last.knowledge is not self._chat.knowledge:
            self._last = _Prepared(self._chat.knowledge)
        return self._last

    def term_names(self, language: str) -> TermNames:
        prepared = self._prepared
        if language not in prepared.term_names:
            prepared.term_names[language] = TermNames(prepared.knowledge, language)
        return prepared.term_names[language]

    def opening(self, language: str) -> Card:
        openings = self._prepared.openings
        if language not in openings:
            openings[language] = {
                "kind": "opening",
                "title": graph_title(self._chat.knowledge, language),
                "introduction": self._introduction(language),
                "picture": class_picture(self._chat.knowledge.view, self.term_names(language)),
            }
        return openings[language] | {"starters": self._chat.suggestions(language, _STARTERS)}

    def _introduction(self, language: str) -> str:
        """Without the classes, which the picture shows."""
        profile = self._chat.knowledge.profile
        if profile.sampled:
            return self._chat.introduction(language)
        size = replies(language).say("social.holds_untyped", profile.triples)
        return f"{self._chat.settings.described(language)} {size}".strip()

    def short(self, iri: str) -> str:
        return shorten(iri, self._chat.knowledge.view.prefixes)

    def table(self, turn: Turn) -> Table | None:
        shown = with_figure(Result(turn.results or {}), turn.details.figure)
        return table_of(shown.json, self.columns(turn), self.term_names(turn.language))

    def columns(self, turn: Turn, labels: dict[str, str] | None = None) -> Columns:
        numbers = self._chat.knowledge.numbers
        labels, figure = labels or turn.labels, turn.details.figure
        styles = turn.details.styles
        return Columns(numbers, turn.sparql or "", labels, turn.language, figure, styles)

    def _mention(self, mention: dict[str, str], language: str) -> dict[str, str]:
        iri, names = mention["term"], self.term_names(language)
        if mention["kind"] == "value":
            return mention
        label = names.term(iri) if iri in names.terms else mention["label"]
        return {**mention, "label": label, "short": self.short(iri)}

    def stored(self, stored: StoredTurn) -> Card:
        return STILL_RUNNING if stored.running else self.answer(stored.turn)

    def answer(self, turn: Turn) -> Card:
        if turn.details.reason in _UNFINISHED:
            notice = {"notice": turn.details.reason, "question": turn.question}
            return {"kind": "notice", "language": turn.language, **notice}
        details, table = turn.details, self.table(turn)
        return {
            "kind": "answer",
            "id": turn.id,
            "question": turn.question,
            "language": turn.language,
            "status": turn.status,
            "answer": _sentence(turn, table),
            "notes": [{"text": note, "warning": note in turn.warnings} for note in details.notes],
            "choices": details.choices,
            "suggestions": details.suggestions,
            "unknownWords": details.unknown_words,
            "standAlone": details.picked_for or details.stand_alone,
            "pickedFor": details.picked_for,
            "understood": details.understood,
            "figureSparql": details.figure and lay_out(details.figure["sparql"]),
            "table": table and _first_rows(table, turn),
            "facts": details.describes
            and facts_of(turn, self.columns(turn), self.term_names(turn.language)),
            "chart": chart_of(table) if table and not (details.describes or details.cut) else None,
            "route": turn.route,
            "elapsed": turn.elapsed_ms,
            "sparql": turn.sparql and lay_out(turn.sparql),
            "backlinks": [
                {"question": each["question"], "sparql": each["sparql"]}
                for each in details.backlinks
            ],
            "mentions": [self._mention(each, turn.language) for each in details.mentions],
            "lookUps": details.look_ups,
            "retrieved": details.retrieved,
            "failures": [
                {"sparql": lay_out(attempt["sparql"]), "error": attempt["error"]}
                for attempt in turn.attempts
                if attempt["error"]
            ],
        }


def _sentence(turn: Turn, table: Table | None) -> str:
    details = turn.details
    if details.subject:
        return str(all_texts()[turn.language]["answer"]["described"]).format(name=details.subject)
    if details.reason == Outcome.UNSURE:
        # The buttons under it have the questions.
        return f"{all_texts()[turn.language]['readings']['others']}:"
    is_short = table is None or len(table.rows) * len(table.columns) <= _CELLS_IN_A_SENTENCE
    return (details.answer or turn.text) if is_short or details.describes else above_table(turn)


def _first_rows(table: Table, turn: Turn) -> dict[str, Any]:
    return {
        "columns": table.columns,
        "rows": table.rows[:_FIRST_ROWS],
        "held": len(table.rows),
        "total": turn.details.total if turn.details.cut else len(table.rows),
    }
