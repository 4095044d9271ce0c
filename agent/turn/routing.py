"""Where a turn's query comes from. What a person vouched for wins."""

import re

from ...exygen import Question, Reuse
from ...grammar.dialogue.ellipsis import new_words
from ...grammar.dialogue.leaning import may_lean_on_earlier_turns
from ...grammar.language.detection import likely_languages
from ...grammar.language.foreign import foreign_language
from ...grammar.understanding import Outcome, Understanding
from ...kg.pairs.loading import Pair
from ...kg.sparql.guard import looks_like_sparql
from ...kg.sparql.prefixes import declare_prefixes
from ..config import limits
from ..config.settings import LANGUAGES
from ..knowledge.parts import Knowledge
from ..turn_state import Memory, Plan, Setback, State
from .history import history_of

_FENCED = re.compile(
    r"(`{3,9}|~{3,9}|`)(?:(?:sparql|sql|rq|text)\b)?(?P<query>.*)\1", re.DOTALL | re.IGNORECASE
)
# An unknown name is among them, since it may be a translation.
_UNREAD = (
    Outcome.UNSURE,
    Outcome.NO_PARSE,
    Outcome.NOT_RECORDED,
    Outcome.UNKNOWN_WORDS,
    Outcome.UNKNOWN_NAME,
)


def parse(knowledge: Knowledge, message: str, memory: Memory, by_model: bool = False) -> State:
    """A `plan` to run, a `question` for the model, or neither."""
    settings = knowledge.settings
    language = settings.lang or memory["language"]
    if looks_like_sparql(sparql := _unfenced(message)):
        declared = declare_prefixes(sparql, knowledge.profile.prefixes)
        added_lines = declared.count("\n") - sparql.count("\n")
        return {"language": language, "plan": Plan("user", declared, added_lines=added_lines)}
    if not message:
        return {"language": language, "setback": Setback("decline.blank")}
    if len(message) > limits.QUESTION_LENGTH:
        return {"language": language, "setback": Setback("decline.too_long")}

    routes = ("llm",) if by_model else settings.routes
    reuse = _from_pairs(knowledge, message, memory) if "example" in routes else None
    if reuse and (spoken := settings.lang or _language_of(reuse, message, language)):
        return {"language": spoken, "plan": _reusing(reuse)}

    understanding = _understand(knowledge, message, memory, "grammar" in routes)
    state: State = {"language": understanding.language, "understanding": understanding}
    reading = understanding.reading if understanding.outcome is Outcome.READING else None
    if reuse:
        state["plan"] = _reusing(reuse)
    elif reading:
        state["plan"] = Plan("grammar", reading.sparql, reading)
    elif understanding.outcome in _UNREAD or _may_refer_to_a_query(understanding, memory):
        known = (mention.words for mention in understanding.mentions)
        if foreign := foreign_language(message, understanding.language, known):
            state |= {"language": language, "foreign": foreign}
        if knowledge.uses_model:
            state["question"] = _for_the_model(message, understanding, memory, foreign)
            state["consults"] = "grammar" in routes and not knowledge.has_capable_model
    return state


def _may_refer_to_a_query(understanding: Understanding, memory: Memory) -> bool:
    """An earlier query that has no tree may hold what the words point at."""
    has_tree = bool(memory.get("context", {}).get("meaning"))
    return understanding.outcome is Outcome.NO_REFERENT and "history" in memory and not has_tree


def _unfenced(message: str) -> str:
    """A query copied from a page often brings its Markdown fence."""
    fenced = _FENCED.fullmatch(message)
    return fenced["query"].strip() if fenced else message


def _from_pairs(knowledge: Knowledge, message: str, memory: Memory) -> Reuse | None:
    examples = knowledge.examples
    if reuse := examples.exact(message) or examples.reworded(message):
        return reuse
    # While choices are open, a name picks one; after a decline, it may be for that question.
    context = memory.get("context", {})
    last = (
        None if context.get("pending") or context.get("unanswered") else memory.get("pair_question")
    )
    continued = (examples.continued(last, words) for words in new_words(message)) if last else ()
    return next(filter(None, continued), None)


def _language_of(reuse: Reuse, message: str, last: str) -> str | None:
    if reuse.question:
        return likely_languages(message, last)[0]
    return reuse.pair.language if reuse.pair.language in LANGUAGES else None


def _reusing(reuse: Reuse) -> Plan:
    return Plan("example", reuse.sparql, reuse=reuse)


def _understand(knowledge: Knowledge, message: str, memory: Memory, reads: bool) -> Understanding:
    settings = knowledge.settings
    # The last turn may have been a pair's, which the grammar never saw.
    context = {**memory.get("context", {}), "language": memory["language"]}
    understanding = knowledge.grammar.understand(message, settings.lang, context)
    if reads:
        return understanding
    # A model is only ever asked where no reading has told which meanings are meant.
    mentions = knowledge.grammar.mentions(message, understanding.language)
    return Understanding(
        understanding.language, Outcome.NO_PARSE, mentions=mentions, context=understanding.context
    )


def _for_the_model(
    message: str, understanding: Understanding, memory: Memory, foreign: str | None
) -> Question:
    # A complete question gets no earlier turns, since a model tends to merge what it is shown.
    leans = foreign or may_lean_on_earlier_turns(message, understanding)
    return Question(
        message,
        understanding.language,
        understanding.mentions,
        unknown=understanding.words,
        history=history_of(memory) if leans else (),
        readings=[Pair(it.question, it.sparql) for it in understanding.readings if not foreign],
        foreign=foreign,
    )
