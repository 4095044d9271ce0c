"""The review queue: what went wrong or may have, until a lesson mends it."""

from collections.abc import Iterator

from ...grammar.understanding import Outcome
from ...kg.errors import LexygenError
from ...kg.sparql.editing import canonical
from ...kg.support.folding import fold
from ..config import limits
from ..knowledge.parts import Knowledge
from ..storage.database import Storage
from ..storage.failures import Failure, Failures, Kind
from ..storage.keys import conversation_id
from ..storage.lessons import Lesson
from ..turn.routing import parse
from ..turn_record import Turn
from ..turn_state import Memory
from ..users import LOCAL_USER, User
from .proposals import NotAllowedError, Teaching

# What no lesson could have mended.
_NOT_FAILURES = ("blank", "too_long", "write_request", "no_referent")


class Review:
    """It keeps questions without their askers, and shows them to stewards alone."""

    def __init__(self, knowledge: Knowledge, storage: Storage, teaching: Teaching) -> None:
        self._knowledge = knowledge
        self._teaching = teaching
        self._failures = Failures(storage, knowledge.settings.key)

    def note(self, message: str, turn: Turn, conversation: str | None, user: User) -> None:
        if self._knowledge.settings.record_failures and (kind := _kind_of(turn)):
            self._add(kind, message, turn, conversation, user)

    def dislike(self, turn: Turn, conversation: str | None = None, user: User = LOCAL_USER) -> None:
        """A thumbs-down."""
        if turn.route == "user":
            raise LexygenError("This turn ran your own query, so there is no reading to review.")
        self._add("disliked", turn.question, turn, conversation, user)

    def queue(self, user: User = LOCAL_USER) -> Iterator[Failure]:
        """The most frequent first, without those that a lesson or a new lexicon has mended."""
        failures = self._recorded(user)
        self._teaching.catch_up()
        # A question back that someone has settled is listed once, with the pick.
        picked = {fold(each.question) for each in failures if each.kind == "picked"}
        settled = (each for each in failures if each.reason == Outcome.UNSURE)
        hidden = {
            each.id for each in settled if each.kind == "unsure" and fold(each.question) in picked
        }
        return (each for each in failures if each.id not in hidden and not self._is_mended(each))

    def accept(self, id: str, user: User = LOCAL_USER) -> Lesson:
        """Approve the query that the question got, as a pair."""
        failure = self._found(id, user)
        if failure.sparql is None:
            raise LexygenError("This question got no query. Teach a word, or give it a query.")
        lesson = self._teaching.propose_query(
            failure.question, failure.sparql, failure.language, user
        )
        return self._teaching.approve(lesson.id, user)

    def dismiss(self, id: str, user: User = LOCAL_USER) -> Failure:
        self._failures.dismiss(failure := self._found(id, user))
        return failure

    def _add(
        self, kind: Kind, message: str, turn: Turn, conversation: str | None, user: User
    ) -> None:
        question = turn.details.picked_for or turn.details.stand_alone or message
        asked_in = "" if conversation is None else conversation_id(user.name, conversation)
        self._failures.add(kind, question[: limits.QUESTION_LENGTH], turn, asked_in)

    def _recorded(self, user: User) -> list[Failure]:
        if not user.steward:
            raise NotAllowedError("Only a steward can review other people's questions.")
        return self._failures.most_frequent()

    def _found(self, id: str, user: User) -> Failure:
        for failure in self._recorded(user):
            if failure.id == id:
                return failure
        raise LexygenError(f"There is no question {id} to review for this graph.")

    def _is_mended(self, failure: Failure) -> bool:
        if failure.kind == "declined" and failure.reason not in tuple(Outcome):
            return False
        memory = Memory(language=failure.language)
        if not (plan := parse(self._knowledge, failure.question, memory).get("plan")):
            return False
        is_same = failure.sparql and canonical(plan.sparql) == canonical(failure.sparql)
        if failure.kind == "disliked":
            return not is_same or self._teaching.vouched_since(failure.question, failure.last)
        if failure.kind == "declined" or not plan.reading:
            return True
        # A pick is learned only once the question gets that very query without help.
        return not plan.reading.guesses and (failure.kind != "picked" or bool(is_same))


def _kind_of(turn: Turn) -> Kind | None:
    details = turn.details
    if turn.route == "user" or details.reason in _NOT_FAILURES:
        return None
    if turn.status in ("declined", "error"):
        return "declined"
    if turn.route == "llm":
        return "model"
    if details.picked_for:
        return "picked"
    # Of a follow-up, only the words can be taught.
    is_unsure = details.reason == Outcome.UNSURE and details.stand_alone
    return "unsure" if is_unsure or details.unknown_words else None
