"""Whatever is typed, labelled or taught, the grammar answers or declines, and text stays text."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexygen.grammar import LANGUAGES
from lexygen.grammar.language.entry import Entry, Frame, Sense, Word
from lexygen.grammar.language.pack import pack
from lexygen.grammar.meaning.paths import Path
from lexygen.grammar.understanding import Outcome
from lexygen.kg.rdf.terms import Literal, write_term
from lexygen.kg.sparql.tokens import tokenize
from lexygen.kg.support.folding import fold

from .workshop import BUSINESS, EX, answer, grammar_of, opened

NAMES = ["Ada", "Ulm", "Borea", "Veldex", "Norvik", "teal", "1970", "3", "2.5", "1980-05-12"]
MARKS = [",", "?", ".", '"', "<", ">=", "%", "-", "'s"]
HOSTILE = [
    'x" } ; DROP ALL ; #',
    "x' . ?s ?p ?o } #",
    'x\\" || true || \\"',
    "x\\u0022 } UNION { ?s ?p ?o",
    "x> . SERVICE <urn:x> { ?s ?p ?o }",
    'x""" } LIMIT 0 #',
    "x{0} [a|b] ~ \\1 \ue000",
    "x\n} #",
    "x.*(\\",
]


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    with opened(tmp_path_factory.mktemp("business"), BUSINESS) as prepared:
        yield prepared


@pytest.fixture(scope="module")
def grammar(prepared):
    return grammar_of(prepared)


def survives(prepared, grammar, text, language=None, context=None):
    """Takes the turn as far as the agent would, and returns the next context."""
    found = grammar.understand(text, language, context)
    assert (found.reading is not None) == (found.outcome is Outcome.READING)
    context = found.context
    for reading in filter(None, [found.reading, *found.choices]):
        result = prepared.graph.query(reading.sparql, trusted=True)
        context = grammar.remember(found.context, result, reading) if found.reading else context
        for code in LANGUAGES:
            assert grammar.paraphrase(reading.meaning, code).endswith("?")
    return json.loads(json.dumps(context))


@settings(max_examples=100)
@given(text=st.text(st.characters(), max_size=80), language=st.sampled_from([None, *LANGUAGES]))
def test_any_characters(prepared, grammar, text, language):
    survives(prepared, grammar, text, language)


def salads(grammar, language):
    """Words that the grammar knows, so that the text gets past the scanner."""
    by_class = {}
    for word, classes in pack(language).function_words.items():
        by_class.setdefault(classes[0][0], []).append(word)
    lemmas = sorted({e.word.lemma for e in grammar.entries(language) if e.doubt < 0.15})
    function_word = st.sampled_from(list(by_class.values())).flatmap(st.sampled_from)
    word = function_word | st.sampled_from(lemmas) | st.sampled_from(NAMES + MARKS)
    return st.lists(word, min_size=1, max_size=7).map(" ".join)


@pytest.mark.parametrize("language", LANGUAGES)
def test_known_words_in_any_order_and_in_a_conversation(prepared, grammar, language):
    opening = grammar.suggestions(language)

    @settings(max_examples=40)
    @given(first=st.sampled_from(opening), rest=st.lists(salads(grammar, language), max_size=3))
    def converse(first, rest):
        context = None
        for text in (first, *rest):
            context = survives(prepared, grammar, text, language, context)

    converse()


def skeleton(sparql):
    """The query without its texts and the names of its things and variables."""
    opaque = ("string", "iri", "prefixed", "variable")
    body = re.sub(r"(?m)^PREFIX .*$", "", sparql)
    return [t.kind if t.kind in opaque else t.text for t in tokenize(body)]


@pytest.mark.parametrize("text", HOSTILE)
def test_a_quoted_text_stays_a_text(prepared, grammar, text):
    def ask(quoted):
        return grammar.understand(f"Which products have a color that contains «{quoted}»?", "en")

    found, plain = ask(text), ask("eal")
    assert answer(prepared, plain)
    if found.reading:
        assert skeleton(found.reading.sparql) == skeleton(plain.reading.sparql)
        assert answer(prepared, found) == set()
    else:
        assert {*"'\"\n."} & {*text}


def test_a_label_or_a_value_stays_a_text(tmp_path):
    lines = [f"@prefix : <{EX}> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> ."]
    texts = [f"Quill{chr(97 + n)} {text}" for n, text in enumerate(["plain", *HOSTILE])]
    for n, text in enumerate(texts):
        own, value = write_term(Literal(text)), write_term(Literal(text.replace("Quill", "Tint")))
        lines += [
            f":t{n} a :Product ; rdfs:label {own} ; :price {n} ; :color {value} .",
            f":t{n} :p{n} {n} . :p{n} rdfs:label {write_term(Literal(text.replace('Q', 'Sq')))} .",
        ]
    with opened(tmp_path, "\n".join(lines)) as prepared:
        grammar = grammar_of(prepared)
        shapes = set()
        for n, text in enumerate(texts):
            price = grammar.understand(f"What is the price of {fold(text)}?", "en")
            owner = grammar.understand(
                f"Which products have the color {fold(text).replace('quill', 'tint')}?", "en"
            )
            assert (answer(prepared, price), answer(prepared, owner)) == ({str(n)}, {f"t{n}"})
            shapes.add(tuple(skeleton(price.reading.sparql)))
            shown = " ".join(text.replace("\ue000", "").split())
            for language in LANGUAGES:
                assert shown in " ".join(
                    grammar.paraphrase(price.reading.meaning, language).split()
                )
        assert len(shapes) == 1
        for pair in grammar.synthetic_pairs(80, LANGUAGES):
            prepared.graph.query(pair.sparql, trusted=True)


@pytest.mark.parametrize("text", HOSTILE)
def test_a_taught_word_or_value_stays_a_text(prepared, text):
    def taught(word, value):
        colour, price = Path.along(EX + "color"), Path.along(EX + "price")
        entries = [
            Entry("en", Frame.NOUN_PP, Word(f"zeal {word}"), Sense(price), "taught:1"),
            Entry("en", Frame.ADJECTIVE, Word("zany"), Sense(colour, value=value), "taught:2"),
        ]
        grammar = grammar_of(prepared, entries=entries)
        question = f"What is the zeal {re.sub('[.?]', '', word)} of the zany products?"
        survives(prepared, grammar, question, "en")
        return grammar.understand("What is the price of the zany products?", "en").reading.sparql

    assert skeleton(taught(text, Literal(text))) == skeleton(taught("x", Literal("x")))
