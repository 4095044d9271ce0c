"""The opening and each turn as plain data, from which the page draws a card."""

from typing import Any

from ...grammar.language.replies import replies
from ...kg.sparql.prefixes import shorten
from ..chat import Chat
from ..reply.answers import above_table
from ..reply.columns import Columns
from ..turn_record import Turn
from .chart import chart_of
from .class_picture import class_picture
from .facts import facts_of
from .messages import Card
from .sparql_layout import lay_out
from .table import Table, table_of
from .term_names import TermNames
from .texts import all_texts

# The page fetches the other rows when someone sorts the table or asks for more.
_FIRST_ROWS = 50
_STARTERS = 6
_CELLS_IN_A_SENTENCE = 4


class Cards:
    def __init__(self, chat: Chat) -> None:
        self._chat = chat
        self._openings: dict[str, Card] = {}
        self._term_names: dict[str, TermNames] = {}

    def term_names(self, language: str) -> TermNames:
        if language not in self._term_names:
            self._term_names[language] = TermNames(self._chat.knowledge, language)
        return self._term_names[language]

    def opening(self, language: str) -> Card:
        if language not in self._openings:
            self._openings[language] = {
                "kind": "opening",
                "title": self._chat.settings.display_title,
                "introduction": self._introduction(language),
                "picture": class_picture(self._chat.knowledge.profile, self.term_names(language)),
            }
        return self._openings[language] | {"starters": self._chat.suggestions(language, _STARTERS)}

    def _introduction(self, language: str) -> str:
        """Without the classes, which the picture shows."""
        profile = self._chat.knowledge.profile
        if profile.sampled:
            return self._chat.introduction(language)
        size = replies(language).say("social.holds_untyped", profile.triples)
        return f"{self._chat.settings.described(language)} {size}".strip()

    def short(self, iri: str) -> str:
        return shorten(iri, self._chat.knowledge.profile.prefixes)

    def table(self, turn: Turn) -> Table | None:
        return table_of(turn.results, self.columns(turn), self.term_names(turn.language))

    def columns(self, turn: Turn, labels: dict[str, str] | None = None) -> Columns:
        numbers = self._chat.knowledge.numbers
        return Columns(numbers, turn.sparql or "", labels or turn.labels, turn.language)

    def _mention(self, mention: dict[str, str], language: str) -> dict[str, str]:
        iri, names = mention["term"], self.term_names(language)
        if mention["kind"] == "value":
            return mention
        label = names.term(iri) if iri in names.terms else mention["label"]
        return {**mention, "label": label, "short": self.short(iri)}

    def answer(self, turn: Turn) -> Card:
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
            "standAlone": details.stand_alone,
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
    is_short = table is None or len(table.rows) * len(table.columns) <= _CELLS_IN_A_SENTENCE
    return (details.answer or turn.text) if is_short or details.describes else above_table(turn)


def _first_rows(table: Table, turn: Turn) -> dict[str, Any]:
    return {
        "columns": table.columns,
        "rows": table.rows[:_FIRST_ROWS],
        "held": len(table.rows),
        "total": turn.details.total if turn.details.cut else len(table.rows),
    }
