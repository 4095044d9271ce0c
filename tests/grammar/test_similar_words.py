import pytest

from lexygen.grammar.understanding import Guess, Outcome
from lexygen.kg.embedder import SentenceEmbedder

from .workshop import GRAPH, answer, grammar_of, opened

TERMS = ["porosity", "solubility", "salinity", "lubricant", "city"]


class Placed:
    """Gives each foreign word these cosines with the terms, to test the rules at their edges."""

    name = "placed"

    def __init__(self, **cosines):
        self._cosines, self.calls = cosines, 0

    def embed(self, texts):
        self.calls += 1
        return [self._vector(text) for text in texts]

    def _vector(self, text):
        if text in TERMS:
            return [float(term == text) for term in TERMS]
        return [self._cosines.get(term, 0.0) * (text not in GRAPH.lower()) for term in TERMS]


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    with opened(tmp_path_factory.mktemp("workshop")) as prepared:
        yield prepared


def test_the_real_model_matches_a_rare_term_across_languages(prepared):
    grammar = grammar_of(prepared, embedder=SentenceEmbedder())
    found = grammar.understand("¿Quién es el arqueólogo de Ulm?")
    assert answer(prepared, found) == {"cy"}
    assert found.reading.guesses == (Guess("similar", "arqueólogo", "archaeologist"),)
    assert grammar.understand("¿Cuál es la elasticidad de Glidex?").words == ("elasticidad",)


def test_a_clear_winner_holds_for_one_turn(prepared):
    grammar = grammar_of(prepared, embedder=Placed(porosity=0.94, solubility=0.83))
    found = grammar.understand("Which lubricant has the highest sponginess?")
    assert answer(prepared, found) == {"glide"}
    assert found.reading.guesses == (Guess("similar", "sponginess", "porosity"),)
    assert "sponginess" not in {entry.word.lemma for entry in grammar.entries("en")}


def test_a_nearer_term_that_does_not_fit_is_no_rival(prepared):
    grammar = grammar_of(prepared, embedder=Placed(salinity=0.99, porosity=0.95))
    assert answer(prepared, grammar.understand("What is the sponginess of Fluxol?")) == {"0.2"}


@pytest.mark.parametrize(
    ("question", "cosines"),
    [
        ("What is the sponginess of Fluxol?", {"porosity": 0.92}),
        ("What is the sponginess of Fluxol?", {"porosity": 0.95, "solubility": 0.86}),
        ("List the townlets", {"city": 0.99}),
        ("What is the unmixability of Fluxol?", {"solubility": 0.99}),
        ("What is the microporosity of Fluxol?", {"porosity": 0.99}),
        ("Who is the spongist of Fluxol?", {"porosity": 0.99}),
        ("List the greasy lubricants", {"lubricant": 0.99}),
    ],
)
def test_what_is_not_clearly_the_same_is_declined(prepared, question, cosines):
    found = grammar_of(prepared, embedder=Placed(**cosines)).understand(question, "en")
    assert found.outcome is Outcome.UNKNOWN_WORDS


@pytest.mark.parametrize(
    "question",
    [
        "What is the porosity of Fluxol?",
        "What is the porosity of Slickon?",
        "what is the porosity of slickon",
        "Was ist die porosity von Slickon?",
        'What is the "sponginess" of Fluxol?',
        "What is the x200z of Fluxol?",
        "What is the colour of Fluxol?",
        "What is the sponginess and colour of Fluxol?",
        "the sponginess than without or",
    ],
)
def test_the_model_is_not_loaded_in_vain(prepared, question):
    embedder = Placed(porosity=0.99, lubricant=0.99)
    grammar = grammar_of(prepared, embedder=embedder)
    grammar.understand(question)
    grammar.suggestions("en")
    assert embedder.calls == 0


def test_without_the_model_the_turn_is_declined(prepared, tmp_path, caplog):
    (tmp_path / "modules.json").write_text("not a model")
    grammar = grammar_of(prepared, embedder=SentenceEmbedder(str(tmp_path)))
    for _ in range(2):
        assert grammar.understand("What is the sponginess of Fluxol?").words == ("sponginess",)
    assert caplog.text.count("could not be loaded") == 1
