"""The tools. Their docstrings are what the calling model reads."""

from typing import Annotated, Any

from pydantic import Field

from ...exygen.profiling.shex import shapes
from ...exygen.retrieval.lookups import LookUps, name_matches
from ...exygen.retrieval.samples import Samples
from ...kg.errors import LexygenError
from ...kg.rdf.terms import Iri
from ...kg.sparql.prefixes import declare_prefixes
from ...kg.stores.graph import Result
from ...kg.support.folding import fold
from ..chat import Chat
from ..config import limits
from ..config.settings import Language
from ..knowledge.parts import Knowledge
from ..reply.answers import labels_for

# A result goes into a model's context.
Rows = Annotated[int, Field(ge=1, le=10_000, description="The most rows to return.")]
_SCHEMA_CHARACTERS = 40_000


class Tools:
    def __init__(self, chat: Chat) -> None:
        self._chat = chat

    @property
    def _knowledge(self) -> Knowledge:
        return self._chat.knowledge

    def ask(self, question: str, conversation: str = "", max_rows: Rows = 100) -> dict[str, Any]:
        """Answer a question in English, German, Italian or Spanish, with the SPARQL behind it.

        Questions that share a `conversation` can follow up on one another. `status` is answered,
        empty, clarify (answer with one of the choices), declined or error.
        """
        chat = self._chat
        turn = chat.ask(question, chat.passing_conversation(conversation) if conversation else None)
        answer = dict(turn)
        if turn.results is not None:
            answer |= self._rows(Result(turn.results, turn.details.cut), max_rows, turn.language)
        return answer | {"total_rows": turn.details.total}

    def query(self, sparql: str, max_rows: Rows = 100, language: Language = "en") -> dict[str, Any]:
        """Run a SPARQL SELECT, ASK, CONSTRUCT or DESCRIBE. The schema's prefixes are predefined.

        Gives SPARQL JSON and a label for each IRI. If `cut` is true, there are more rows.
        """
        sparql = declare_prefixes(sparql, self._knowledge.profile.prefixes)
        result = self._knowledge.graph.query(sparql, row_limit=max_rows)
        return {"sparql": sparql, **self._rows(result, max_rows, language)}

    def find_entity(
        self, name: str, limit: Annotated[int, Field(ge=1, le=100)] = 10, language: Language = "en"
    ) -> dict[str, Any]:
        """Find the IRIs of entities, and the stored text values, that a name may stand for."""
        if len(name) > limits.QUESTION_LENGTH:
            raise LexygenError(f"The limit for a name is {limits.QUESTION_LENGTH:,} characters.")
        matches = name_matches(self._knowledge.names, name)[:limit]
        iris = [match.term.value for match in matches if isinstance(match.term, Iri)]
        labels = self._knowledge.names.labels(iris, language)
        found = [
            {
                "iri": each.term.value,
                "label": labels[each.term.value],
                "classes": sorted(each.classes),
            }
            if isinstance(each.term, Iri)
            else {
                "value": each.term.value,
                "language": each.term.language,
                "property": each.property,
            }
            for each in matches
        ]
        return {
            "matches": [{**it, "match": each.kind} for it, each in zip(found, matches, strict=True)]
        }

    def describe(self, term: str, language: Language = "en") -> str:
        """What the graph holds about a thing, class or property: an IRI or a prefixed name."""
        return self._look_ups(language).describe(term)

    def list_values(self, property: str, containing: str = "", language: Language = "en") -> str:
        """The commonest values of a property, or only those that contain a text."""
        return self._look_ups(language).list_values(property, containing)

    def schema(self, about: str = "") -> str:
        """The graph's prefixes, and a ShEx shape for each class, the largest classes first.

        `about` keeps only the shapes that hold that word.
        """
        profile = self._knowledge.profile
        texts = shapes(profile)
        largest = sorted(texts, key=lambda iri: -profile.classes[iri].entities)
        wanted = [texts[iri] for iri in largest if fold(about) in fold(texts[iri])]
        parts = ["\n".join(f"PREFIX {name}: <{iri}>" for name, iri in profile.prefixes.items())]
        for shown, text in enumerate(wanted):
            if shown and sum(map(len, parts)) + len(text) > _SCHEMA_CHARACTERS:
                parts.append(f"# {len(wanted) - shown} more shapes. Narrow them with `about`.")
                break
            parts.append(text)
        return "\n\n".join(parts if wanted else [*parts, "# No shape holds that word."])

    def _look_ups(self, language: str) -> LookUps:
        catalogue = self._knowledge.catalogue
        return LookUps(catalogue, Samples(catalogue), language)

    def _rows(self, result: Result, most: int, language: str) -> dict[str, Any]:
        if len(result.bindings) > most:
            result = Result({**result.json, "results": {"bindings": result.bindings[:most]}}, True)
        labels = labels_for(self._knowledge.names, result, language)
        return {"results": result.json, "labels": labels, "cut": result.cut}
