"""From the state at the end of a turn to the turn that the user gets."""

import logging
import re
from dataclasses import replace
from typing import Any

from babel import Locale

from ...grammar import LANGUAGES
from ...grammar.language.replies import Replies, replies
from ...grammar.understanding import Mention, Outcome, Reading, Understanding
from ...kg.errors import LexygenError
from ...kg.rdf.terms import Iri
from ...kg.stores.graph import Result
from ..config import limits
from ..knowledge.parts import Knowledge
from ..knowledge.term_search import comment_on, introduction, term_labels
from ..turn_record import Details, Status, Turn
from ..turn_state import Plan, Setback, State
from . import answers
from .backlinks import backlinks, named_thing
from .blank_nodes import with_blank_names
from .columns import Columns
from .figures import figure_of, styles_of, with_figure
from .view_notes import in_list_order, view_notes

_SUGGESTIONS = 3
_NOT_TEACHABLE = (Outcome.WRITE_REQUEST, Outcome.NO_REFERENT)
_SOCIAL = (Outcome.GREETING, Outcome.THANKS, Outcome.HELP)
# Guesses at a word that a lesson could teach.
_GUESSED = ("similar", "link")
# Also in a subquery, whose order the stores keep.
_ORDERED = re.compile(r"\bORDER BY\b")

_log = logging.getLogger("lexygen")


def compose(knowledge: Knowledge, state: State) -> Turn:
    return _Reply(knowledge, state).turn()


def failed_turn(message: str, language: str, setback: Setback) -> Turn:
    """For a turn that broke off."""
    text = replies(language).say(setback.key, cause=setback.cause)
    details = Details(text, reason=setback.key.partition(".")[2])
    return Turn(None, message, language, "error", text=text, details=details)


class _Reply:
    def __init__(self, knowledge: Knowledge, state: State) -> None:
        self._knowledge = knowledge
        self._state = state
        self._language = state["language"]
        self._replies: Replies = replies(self._language)
        self._say = self._replies.say

    def turn(self) -> Turn:
        state = self._state
        plan, result, setback = state.get("plan"), state.get("result"), state.get("setback")
        if plan and result:
            turn = self._answered(plan, result)
        elif setback and ("question" not in state or setback.key.startswith("error.")):
            turn = self._set_back(setback)
        elif "foreign" in state:
            turn = self._foreign(state["foreign"], setback)
        elif state["understanding"].outcome is Outcome.AMBIGUOUS:
            turn = self._clarifying(state["understanding"])
        elif state["understanding"].outcome is Outcome.UNSURE:
            turn = self._unsure(state["understanding"], setback)
        elif state["understanding"].outcome in _SOCIAL:
            turn = self._social(state["understanding"].outcome)
        else:
            turn = self._declined(state["understanding"], setback)
        return replace(turn, text=self._text(turn.details))

    def _turn(self, status: Status, details: Details, **keys: Any) -> Turn:
        state, plan = self._state, self._state.get("plan")
        mentions = state["understanding"].mentions if "understanding" in state else ()
        mentions = plan.reading.mentions if plan and plan.reading else mentions
        details = replace(
            details,
            mentions=self._shown(mentions),
            retrieved=state.get("retrieved", {}),
            look_ups=[
                {"name": it.call.name, "arguments": dict(it.call.arguments), "result": it.result}
                for it in state.get("look_ups", [])
            ],
        )
        keys.setdefault("route", plan.route if plan else "llm" if state["attempts"] else None)
        keys["warnings"] = keys.get("warnings", []) + self._sampled()
        message, attempts = state["message"], state["attempts"]
        return Turn(
            None, message, self._language, status, attempts=attempts, details=details, **keys
        )

    def _answered(self, plan: Plan, result: Result) -> Turn:
        knowledge, reading = self._knowledge, plan.reading
        stated = plan.language if plan.language not in LANGUAGES else None
        foreign = self._state.get("foreign") or stated
        labels = answers.labels_for(knowledge.names, result, foreign or self._language)
        view, language = knowledge.view, foreign or self._language
        result, blank = with_blank_names(knowledge.graph, view, plan.sparql, result, language)
        labels |= blank
        total = answers.total_rows(knowledge.graph, plan.sparql, result, trusted=bool(reading))
        if reading and not (result.cut or reading.describes or _ORDERED.search(plan.sparql)):
            result = answers.in_reading_order(result, labels)
            result = in_list_order(knowledge, reading.meaning, result)
        if reading and reading.describes and total != 0:
            told = self._description(reading, result, labels)
        else:
            figure = figure_of(knowledge, reading.meaning, result) if reading else None
            styles = {}
            if reading:
                styles = styles_of(knowledge, reading.meaning, result, figure, self._language)
            numbers = knowledge.numbers
            columns = Columns(numbers, plan.sparql, labels, self._language, figure, styles)
            shown = with_figure(result, figure)
            sentence = answers.sentence(self._replies, shown, columns, total, reading)
            told = Details(sentence, figure=figure, styles=styles)
        understood = self._understood(reading) if reading else None
        warnings = self._guesses(plan)
        if reading:
            warnings += view_notes(knowledge, reading.meaning, result, self._language)
            warnings += self._left_out(reading)
        if result.cut:
            warnings.append(self._say("note.cut", len(result.bindings)))
        details = replace(
            told,
            notes=[*self._origin(plan, understood), *warnings],
            understood=understood or None,
            stand_alone=self._stand_alone(plan, understood),
            picked_for=(reading.picked_for or None) if reading else None,
            unknown_words=[g.words for g in reading.guesses if g.kind in _GUESSED]
            if reading
            else [],
            confidence=round(reading.confidence, 3)
            if reading and plan.route == "grammar"
            else None,
            total=total,
            cut=result.cut,
            label_language=foreign,
        )
        status: Status = "empty" if answers.is_empty(result) else "answered"
        return self._turn(
            status,
            details,
            sparql=plan.sparql,
            results=result.json,
            labels=labels,
            warnings=warnings,
        )

    def _left_out(self, reading: Reading) -> list[str]:
        knowledge, notes = self._knowledge, []
        for prop, count in knowledge.unreadable.left_out_of(reading.meaning).items():
            name = self._replies.quoted(knowledge.grammar.term_name(prop, self._language))
            notes.append(self._say("note.ill_formed", count, name=name))
        return notes

    def _description(self, reading: Reading, result: Result, labels: dict[str, str]) -> Details:
        knowledge, language = self._knowledge, self._language
        name, links = "", []
        if thing := named_thing(reading.meaning):
            name = knowledge.names.labels([thing.value], language)[thing.value]
            links = backlinks(knowledge, thing, result, language)
        words = term_labels(knowledge, labels, language)
        columns = Columns(knowledge.numbers, reading.sparql, words, language)
        told = [answers.description(self._replies, name, result, columns).lstrip(". ")]
        told += [answers.backlink_line(self._replies, link) for link in links]
        return Details(" ".join(told), describes=True, subject=name, backlinks=links)

    def _understood(self, reading: Reading) -> str | None:
        try:
            question = self._knowledge.grammar.paraphrase(reading.meaning, self._language)
        except LexygenError:
            raise
        except Exception:
            # The answer is sound, and its query can still be read.
            _log.exception("A reading could not be put into words. Please report this.")
            return None
        # Namesakes read alike, so the choice among them is said.
        return (
            question if reading.distinction in question else f"{question} ({reading.distinction})"
        )

    def _stand_alone(self, plan: Plan, understood: str | None) -> str | None:
        if plan.reading and (plan.reading.follow_up or plan.reading.distinction):
            return understood
        if plan.reuse and plan.reuse.question:
            return plan.reuse.question
        if plan.route == "user" or (plan.is_models_own and self._state["question"].history):
            return plan.meaning
        return self._state["message"]

    def _origin(self, plan: Plan, understood: str | None) -> list[str]:
        quoted = self._replies.quoted
        if understood:
            notes = [self._say("note.understood", question=understood)]
            if plan.rewording:
                notes.append(self._say("note.model_reworded", question=quoted(plan.rewording)))
            elif plan.route == "llm":
                notes.append(self._say("note.model_picked"))
            return notes
        if plan.reuse:
            return [self._say("note.example", question=quoted(plan.reuse.pair.question))] + [
                self._say("note.replaced", old=quoted(old), new=quoted(new))
                for old, new in plan.reuse.replaced
            ]
        if plan.route != "llm":
            return []
        if plan.meaning:
            return [self._say("note.model_meaning", question=plan.meaning)]
        iris = self._knowledge.model_route.terms(plan.sparql)
        labels = self._knowledge.names.labels(iris, self._language)
        terms = self._replies.all_of([quoted(labels[iri]) for iri in iris])
        return [self._say("note.model"), *([self._say("note.terms", terms=terms)] if iris else [])]

    def _guesses(self, plan: Plan) -> list[str]:
        quoted = self._replies.quoted
        return [
            self._say(
                f"guess.{guess.kind}", words=quoted(guess.words), taken_as=quoted(guess.taken_as)
            )
            for guess in dict.fromkeys(plan.reading.guesses if plan.reading else ())
        ]

    def _set_back(self, setback: Setback) -> Turn:
        section, _, reason = setback.key.partition(".")
        length = self._replies.count(len(self._state["message"]))
        limit = limits.MODEL_QUEUE if reason == "busy" else limits.QUESTION_LENGTH
        answer = self._say(setback.key, limit, cause=setback.cause, length=length)
        status: Status = "declined" if section == "decline" else "error"
        details = Details(answer, reason=reason)
        if "question" in self._state and (unread := self._state["understanding"]).words:
            details = replace(details, notes=[self._why_unread(unread)])
        if "question" in self._state:
            readings = self._state["understanding"].choices
            details = replace(details, suggestions=[it.distinction for it in readings])
        return self._turn(status, details)

    def _foreign(self, code: str, setback: Setback | None) -> Turn:
        if setback and not self._state["consults"]:
            declined = Details(self._say("note.model_declined"), reason="language")
            return self._turn("declined", declined)
        names = Locale.parse(self._language).languages
        spoken = self._replies.all_of([names[it] for it in LANGUAGES])
        answer = self._say("decline.language", name=names.get(code, code), languages=spoken)
        return self._turn("declined", Details(answer, reason="language"))

    def _why_unread(self, understanding: Understanding) -> str:
        words = self._replies.all_of([self._replies.quoted(word) for word in understanding.words])
        key = "unknown_words" if understanding.outcome is Outcome.UNSURE else understanding.outcome
        return self._say(f"decline.{key}", len(understanding.words), words=words)

    def _clarifying(self, understanding: Understanding) -> Turn:
        choices = [reading.distinction for reading in understanding.choices]
        listed = self._replies.one_of([self._replies.quoted(choice) for choice in choices])
        answer = self._say("clarify.which", choices=listed)
        return self._turn("clarify", Details(answer, choices=choices), route="grammar")

    def _unsure(self, understanding: Understanding, setback: Setback | None) -> Turn:
        """Also where a model was asked first, and found no query."""
        choices = [reading.distinction for reading in understanding.choices]
        listed = self._replies.one_of([self._replies.quoted(choice) for choice in choices])
        notes = [self._say(setback.key, cause=setback.cause)] if setback else []
        was_unanswered = self._state.get("memory", {}).get("context", {}).get("unanswered")
        if was_unanswered and understanding.choices[0].follow_up:
            notes.append(self._say("clarify.unanswered"))
        if understanding.words:
            words = self._replies.all_of(list(map(self._replies.quoted, understanding.words)))
            notes.insert(
                0, self._say("decline.unknown_words", len(understanding.words), words=words)
            )
        details = Details(
            self._say("clarify.did_you_mean", choices=listed),
            notes,
            choices=choices,
            stand_alone=None if understanding.choices[0].follow_up else self._state["message"],
            reason=str(understanding.outcome),
            unknown_words=list(understanding.words),
        )
        return self._turn("clarify", details, route="grammar")

    def _social(self, outcome: Outcome) -> Turn:
        if outcome is Outcome.THANKS:
            return self._turn("answered", Details(self._say("social.thanks")))
        holds = introduction(self._knowledge, self._language)
        suggestions = self._knowledge.grammar.suggestions(self._language)
        if outcome is Outcome.GREETING:
            details = Details(self._say("social.greeting"), [holds], suggestions)
        else:
            details = Details(holds, [self._say("social.help")], suggestions)
        return self._turn("answered", details)

    def _declined(self, understanding: Understanding, setback: Setback | None) -> Turn:
        """Why the grammar could not answer, and then why the model could not."""
        outcome = understanding.outcome
        details = Details(
            self._why_unread(understanding),
            notes=self._sampled() if outcome is not Outcome.WRITE_REQUEST else [],
            suggestions=self._knowledge.grammar.suggestions(
                self._language, _SUGGESTIONS, near=understanding.mentions
            ),
            reason=str(outcome),
            unknown_words=[] if outcome in _NOT_TEACHABLE else list(understanding.words),
        )
        if setback:
            details.notes.append(self._say(setback.key, cause=setback.cause))
        return self._turn("declined", details)

    def _sampled(self) -> list[str]:
        return [self._say("note.sampled")] if self._knowledge.profile.sampled else []

    def _shown(self, mentions: tuple[Mention, ...]) -> list[dict[str, str]]:
        iris = [mention.term.value for mention in mentions if isinstance(mention.term, Iri)]
        labels = self._knowledge.names.labels(iris, self._language) if iris else {}
        return [
            {
                "words": mention.words,
                "term": mention.term.value,
                "kind": mention.kind,
                "label": labels.get(mention.term.value, mention.term.value),
                "comment": comment_on(self._knowledge.view, mention.term.value, self._language),
            }
            for mention in mentions
        ]

    def _text(self, details: Details) -> str:
        lines = [details.answer, *details.notes]
        if details.suggestions:
            lines += [self._say("decline.suggestions"), *(f"- {q}" for q in details.suggestions)]
        return "\n".join(lines)
