"""A small model as the grammar's adviser. It judges readings and rewords, and writes no query."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from math import log

from ...exygen.generation.advice import agreement, reworded
from ...grammar.ranking.model import SURE
from ...grammar.understanding import Outcome, Reading, Understanding
from ...kg.errors import QueryError
from ..knowledge.parts import Knowledge
from ..turn_state import Plan, State

# The model's log odds of "Yes" and the grammar's must add up to this. `python -m benchmarks.judge`
# finds that they weigh alike, and that about nine in ten are right from here up.
_ENOUGH = -0.5
# Each judgement takes seconds on a CPU, and is not spent on a hopeless reading.
_READINGS_JUDGED, _WORTH_JUDGING = 2, 0.1
# A rewording takes several times as long, so a choice this likely is offered without one.
_WORTH_OFFERING_AT_ONCE = 0.3
_WORDS_SHOWN = 40
_LONGEST_QUESTION = 300


def log_odds_of(reading: Reading) -> float:
    confidence = min(max(reading.confidence, 0.01), SURE)
    return log(confidence / (1 - confidence))


@dataclass(frozen=True)
class Consultation:
    knowledge: Knowledge
    message: str
    language: str

    def of(self, unread: Understanding, *, foreign: bool, stands_alone: bool) -> State:
        """A plan, or nothing if the model vouches for no reading."""
        if len(self.message) > _LONGEST_QUESTION:
            return {}
        if not foreign:
            if picked := self._vouched_for(unread):
                return self._answering(picked, None)
            if any(choice.confidence >= _WORTH_OFFERING_AT_ONCE for choice in unread.choices):
                return {}
        model = self.knowledge.model_route.model
        text = reworded(model, self.message, self._words()) if stands_alone or foreign else None
        if not text or text.casefold() == self.message.casefold():
            return {}
        picked = self._vouched_for(self.knowledge.grammar.understand(text, "en"), is_reworded=True)
        return self._answering(picked, text) if picked else {}

    def to_judge(self, understanding: Understanding) -> list[Reading]:
        return list(islice(self._with_results(understanding), _READINGS_JUDGED))

    def _vouched_for(
        self, understanding: Understanding, *, is_reworded: bool = False
    ) -> Understanding | None:
        """The likeliest reading that the model takes for the question, as if it had been picked."""
        grammar, model = self.knowledge.grammar, self.knowledge.model_route.model
        for reading in self.to_judge(understanding):
            worded = grammar.paraphrase(reading.meaning, self.language)
            # The grammar's confidence in a rewording says nothing for the question itself.
            prior = min(log_odds_of(reading), _ENOUGH) if is_reworded else log_odds_of(reading)
            if agreement(model, self.message, worded) + prior >= _ENOUGH:
                if understanding.outcome is Outcome.READING:
                    return understanding
                spoken, context = understanding.language, understanding.context
                return grammar.understand(reading.distinction, spoken, context)
        return None

    def _with_results(self, understanding: Understanding) -> Iterator[Reading]:
        """To say "nothing", "0" or "no" takes a surer reading than a small model can vouch for."""
        readings = understanding.choices if understanding.outcome is Outcome.UNSURE else ()
        for reading in filter(None, (understanding.reading, *readings)):
            if reading.confidence < _WORTH_JUDGING:
                continue
            try:
                result = self.knowledge.graph.query(reading.sparql, trusted=True, row_limit=2)
            except QueryError:
                continue
            cells = {cell["value"] for row in result.bindings for cell in row.values()}
            if result.boolean or cells - {"0"}:
                yield reading

    def _answering(self, picked: Understanding, rewording: str | None) -> State:
        if picked.reading is None:
            return {}
        reading = replace(picked.reading, picked_for="", distinction="")
        plan = Plan("llm", reading.sparql, reading, rewording=rewording)
        return {"understanding": picked, "plan": plan}

    def _words(self) -> list[str]:
        """The nouns for the main classes, and for the properties that are most used."""
        view = self.knowledge.view
        used = sorted(
            filter(view.is_shown, view.properties), key=lambda it: -view.properties[it].triples
        )
        terms = [*view.main_classes()[: _WORDS_SHOWN // 4], *used][:_WORDS_SHOWN]
        return list(dict.fromkeys(self.knowledge.grammar.term_name(it, "en") for it in terms))
