"""What the page fetches and sends for teaching: lessons, trials and the review queue."""

import io
from dataclasses import asdict
from itertools import islice
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Depends, Response
from pydantic import BaseModel

from ...grammar.lexicon.taught import WordKind
from ...kg.errors import LexygenError
from ...kg.sparql.guard import looks_like_sparql
from ..chat import Chat
from ..config.settings import Language
from ..storage.lessons import Lesson
from ..teaching.by_example import paths_by_example
from ..teaching.samples import sample_of, samples_of
from ..users import User
from .cards import Cards
from .routes import attachment, signed_in
from .sign_in import Visitors
from .sparql_layout import lay_out

_REVIEWED_AT_ONCE = 20


class Word(BaseModel):
    word: str
    language: Language
    # A term's IRI, or a path.
    target: str
    kind: WordKind | None = None
    thing: str | None = None


def lesson_routes(chat: Chat, cards: Cards, visitors: Visitors) -> APIRouter:
    routes = APIRouter(prefix="/chat")
    visitor = Depends(signed_in(visitors))

    @routes.get("/lessons")
    def lessons(user: User = visitor) -> dict[str, Any]:
        overridden = chat.teaching.overridden()

        def shown(lesson: Lesson) -> dict[str, Any]:
            short = lesson.kind == "word" and chat.teaching.short_target(lesson)
            return asdict(lesson) | {"short": short, "overridden": lesson.id in overridden}

        return {
            "user": asdict(user),
            "local": visitors.are_local,
            "language": chat.settings.lang,
            "lessons": [*map(shown, chat.teaching.lessons(user))],
            "removed": [*map(shown, chat.teaching.lessons(user, removed=True))],
        }

    @routes.post("/lessons/{id}/approval")
    def approve(id: str, user: User = visitor) -> None:
        chat.teaching.approve(id, user)

    @routes.post("/lessons/{id}/restoration")
    def restore(id: str, user: User = visitor) -> None:
        chat.teaching.restore(id, user)

    @routes.delete("/lessons/{id}")
    def remove(id: str, user: User = visitor) -> None:
        chat.teaching.remove(id, user)

    @routes.get("/lessons/{id}/sample")
    def sample(id: str, user: User = visitor) -> dict[str, Any]:
        return asdict(sample_of(chat.knowledge, chat.teaching.lesson(id, user)))

    @routes.get("/export/{name}")
    def export(name: Literal["pairs.jsonl", "words.csv"], user: User = visitor) -> Response:
        stream = io.StringIO()
        if name == "pairs.jsonl":
            chat.teaching.export_pairs(stream)
            return attachment(stream.getvalue().encode(), name, "application/jsonl")
        chat.teaching.export_words(stream)
        content = stream.getvalue().removeprefix("\ufeff").encode("utf-8-sig")
        return attachment(content, name, "text/csv")

    @routes.get("/terms")
    def terms(
        words: str, language: Language, kind: str = "", user: User = visitor
    ) -> list[dict[str, Any]]:
        found = chat.teaching.terms(words, language, kind=kind or None)
        return [asdict(term) | {"short": cards.short(term.iri)} for term in found]

    @routes.post("/paths")
    def paths(
        thing: Annotated[str, Body()],
        value: Annotated[str, Body()],
        language: Annotated[Language, Body()],
        user: User = visitor,
    ) -> list[dict[str, Any]]:
        return [*map(asdict, paths_by_example(chat.knowledge, thing, value, language))]

    @routes.post("/words/samples")
    def word_samples(given: Word, user: User = visitor) -> list[dict[str, Any]]:
        draft = chat.teaching.draft_word(
            given.word, given.language, given.target, thing=given.thing
        )
        return [*map(asdict, samples_of(chat.knowledge, draft))]

    @routes.post("/words")
    def propose_word(given: Word, user: User = visitor) -> dict[str, Any]:
        word = given.word, given.language, given.target
        return asdict(chat.teaching.propose_word(*word, user, kind=given.kind, thing=given.thing))

    @routes.post("/trials")
    def try_query(
        sparql: Annotated[str, Body()], language: Annotated[Language, Body()], user: User = visitor
    ) -> dict[str, Any]:
        if not looks_like_sparql(sparql):
            raise LexygenError("This is not a SPARQL query.")
        turn = chat.ask(sparql, None, user=user, language=language)
        return {"ran": turn.results is not None, "answer": turn.text}

    @routes.post("/pairs")
    def propose_query(
        question: Annotated[str, Body()],
        sparql: Annotated[str, Body()],
        language: Annotated[Language, Body()],
        user: User = visitor,
    ) -> dict[str, Any]:
        return asdict(chat.teaching.propose_query(question, sparql, language, user))

    @routes.get("/review")
    def review(user: User = visitor) -> dict[str, Any]:
        found = list(islice(chat.review.queue(user), _REVIEWED_AT_ONCE + 1))
        shown = [
            asdict(failure) | {"sparql": failure.sparql and lay_out(failure.sparql)}
            for failure in found[:_REVIEWED_AT_ONCE]
        ]
        return {"questions": shown, "more": len(found) > len(shown)}

    @routes.post("/review/{id}/approval")
    def accept(id: str, user: User = visitor) -> None:
        chat.review.accept(id, user)

    @routes.delete("/review/{id}")
    def dismiss(id: str, user: User = visitor) -> None:
        chat.review.dismiss(id, user)

    return routes
