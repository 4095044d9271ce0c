"""Choices that wait for the user's pick, and picks that hold for the rest of the chat."""

from ...kg.rdf.terms import Iri
from ...kg.support.folding import fold
from ..composition.world import World
from ..language.pack import LANGUAGES, pack
from ..ranking.choosing import Choice
from ..ranking.judging import sparql_of
from ..understanding import Context, Guess, Mention, Reading
from .context import after_reading, last_table, stored

_PICKS_KEPT = 12


def after_asking(context: Context, language: str, choices: list[Choice], message: str) -> Context:
    """`message` is the one that the readings are offered for; for namesakes it is empty."""
    pending = [
        {
            "text": choice.reading.distinction,
            "entity": choice.entity,
            "message": message,
            "follow_up": choice.reading.follow_up,
            "guesses": [[g.kind, g.words, g.taken_as, g.term] for g in choice.reading.guesses],
            "mentions": [
                [m.words, m.term.value, m.kind]
                for m in choice.reading.mentions
                if m.kind != "value"
            ],
            **stored(choice.table),
        }
        for choice in choices
    ]
    return {**context, "language": language, "pending": pending}


def picked(world: World, context: Context, text: str) -> tuple[Reading, Context] | None:
    """The reading that the text picks now, or that was picked for this question before."""
    earlier = {fold(pick["message"]): pick for pick in context.get("picks", ())}.get(fold(text))
    pick = _matching(context.get("pending") or [], text)
    if pick is None and earlier and not earlier["follow_up"]:
        pick = earlier
    if pick is None or (table := last_table(world, pick)) is None:
        return None
    is_new = bool(pick.get("message")) and pick is not earlier
    reading = Reading(
        table.meaning,
        sparql_of(world, table.meaning, context["language"]),
        guesses=tuple(Guess(*guess) for guess in pick.get("guesses", ())),
        mentions=tuple(Mention(w, Iri(iri), kind) for w, iri, kind in pick.get("mentions", ())),
        follow_up=pick is not earlier,
        distinction="" if pick.get("message") else pick["text"],
        describes=table.describes,
        # "And in 2020?" means this only here, so it must not be taught.
        picked_for=pick["message"] if is_new and not pick["follow_up"] else "",
    )
    after = after_reading(context, context["language"], Choice(reading, table, pick["entity"]))
    if is_new:
        after["picks"] = [*context.get("picks", ()), pick][-_PICKS_KEPT:]
    return reading, after


def picked_words(context: Context) -> dict[str, str]:
    """The term that each unknown word was picked to mean."""
    guesses = (Guess(*guess) for pick in context.get("picks", ()) for guess in pick["guesses"])
    return {fold(guess.words): guess.term for guess in guesses if guess.term}


def _matching(pending: list[Context], text: str) -> Context | None:
    """By its text or its place in the list; a namesake also by some of its words."""
    if exact := [choice for choice in pending if choice["text"] == text.strip()]:
        return exact[0]
    words = [w for w in fold(text).split() if not _says(w, "article", "one", "prep", "filler")]
    matching = [p for p in pending if fold(p["text"]) == fold(text)] or [
        p
        for p in pending
        if words and not p.get("message") and set(words) <= set(fold(p["text"]).split())
    ]
    if len(pending) == 1 and (_says(fold(text), "yes") or _says(" ".join(words), "yes")):
        matching = pending
    elif len(words) == 1 and len(matching) != 1:
        ranks = [words[0], *(pack(code).value(words[0], "ordinal") for code in LANGUAGES)]
        matching = [p for number, p in enumerate(pending, 1) if str(number) in ranks]
    return matching[0] if len(matching) == 1 else None


def _says(key: str, *categories: str) -> bool:
    return any(pack(code).value(key, c) is not None for code in LANGUAGES for c in categories)
