import subprocess
import sys

import pytest

from lexygen.grammar.language import vocabulary as module
from lexygen.grammar.language.entry import Form, Frame, Word
from lexygen.grammar.language.inflection import inflector, languages
from lexygen.grammar.language.vocabulary import (
    Expression,
    broader,
    kinds,
    read_expressions,
    vocabulary,
)
from lexygen.kg.errors import LexygenError

every_language = pytest.mark.parametrize("language", languages())
NAMED_BY_CLDR = ("country_", "region_", "language_")


def expressions(concept):
    return (
        *concept.nouns,
        *concept.owners,
        *concept.verbs,
        *concept.agent_verbs,
        *concept.more,
        *concept.less,
        *concept.adjectives,
    )


def lemmas(found):
    return [expression.word.lemma for expression in found]


@pytest.fixture
def pack(tmp_path, monkeypatch):
    """Loads a vocabulary of one file, past the cache."""
    monkeypatch.setattr(module, "PACKS", tmp_path)
    folder = tmp_path / "en" / "vocabulary"
    folder.mkdir(parents=True)

    def load(text):
        (folder / "words.toml").write_bytes(text.encode())
        return vocabulary.__wrapped__("en")

    return load


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("~size", Expression(Word("size"), weak=True)),
        ("Autor/m", Expression(Word("Autor", "m"))),
        ("Mitglied/n +von +in", Expression(Word("Mitglied", "n", ("von", "in")))),
        ("border +- +on", Expression(Word("border", None, ("", "on")))),
        ("an|grenzen +an", Expression(Word("an|grenzen", None, ("an",)))),
        ("girar +alrededor de", Expression(Word("girar", None, ("alrededor de",)))),
        ("km/h", Expression(Word("km/h"))),
        ("Ei/n (plural: Eier)", Expression(Word("Ei", "n", (), ((Form.PLURAL, "Eier"),)))),
    ],
)
def test_notation(text, expected):
    assert read_expressions(text) == (expected,)


@every_language
def test_every_language_has_words_for_the_same_concepts(language):
    concepts = vocabulary(language)
    assert concepts.keys() == vocabulary("en").keys()
    assert [concept.id for concept in concepts.values() if not expressions(concept)] == []


@every_language
def test_no_concept_is_in_two_files(language):
    files = (module.PACKS / language / "vocabulary").glob("*.toml")
    assert sum(len(module._read(path)) for path in files) == len(vocabulary(language))


@every_language
def test_no_mark_is_left_in_a_lemma(language):
    spoiled = [
        lemma
        for concept in vocabulary(language).values()
        if not concept.id.startswith(("unit_", *NAMED_BY_CLDR))
        for lemma in lemmas(expressions(concept))
        if set(lemma) & set("~+/();:") or lemma != lemma.strip()
    ]
    assert spoiled == []


@pytest.mark.parametrize(("language", "genders"), [("de", "mfn"), ("it", "mf"), ("es", "mf")])
def test_nouns_have_a_gender(language, genders):
    lacking = []
    for concept in vocabulary(language).values():
        nouns = concept.nouns
        if concept.id.startswith(NAMED_BY_CLDR):
            nouns = nouns[1:]
        elif concept.id in kinds()["unit"]:
            nouns = nouns[:1]  # Symbols follow.
        words = [noun.word for noun in (*nouns, *concept.owners)]
        lacking += [word.lemma for word in words if word.gender not in set(genders)]
    assert lacking == []


@every_language
def test_every_verb_inflects(language):
    forms = inflector(language).forms
    lacking = [
        verb.word.lemma
        for concept in vocabulary(language).values()
        for verb in (*concept.verbs, *concept.agent_verbs)
        if Form.PARTICIPLE not in forms(verb.word, Frame.TRANSITIVE)
    ]
    assert lacking == []


@pytest.mark.parametrize(
    ("language", "concept", "plural"),
    [
        ("en", "thesis", "theses"),
        ("de", "revenue", "Umsätze"),
        ("de", "stadium", "Stadien"),
        ("de", "band", "Bands"),
        ("de", "volume_of_series", "Bände"),
        ("it", "drug", "farmaci"),
        ("it", "keyword", "parole chiave"),
        ("es", "summary", "resúmenes"),
    ],
)
def test_irregular_plurals(language, concept, plural):
    word = vocabulary(language)[concept].nouns[0].word
    assert inflector(language).forms(word, Frame.CLASS_NOUN)[Form.PLURAL][0] == plural


def test_shared_tables_name_only_concepts():
    named = {*broader(), *broader().values()}.union(*kinds().values())
    assert named - vocabulary("en").keys() == set()


def test_broader_concepts_end_and_share_their_kind():
    for concept in broader():
        chain = [concept]
        while chain[-1] in broader():
            assert broader()[chain[-1]] not in chain
            chain.append(broader()[chain[-1]])
        for kind, members in kinds().items():
            assert concept in members or not members.intersection(chain), (concept, kind)


@pytest.mark.parametrize(
    ("language", "name", "adjective"),
    [
        ("en", "France", "French"),
        ("de", "Frankreich", "französisch"),
        ("it", "Francia", "francese"),
        ("es", "Francia", "francés"),
    ],
)
def test_countries_have_their_standard_name(language, name, adjective):
    france = vocabulary(language)["country_FR"]
    assert (lemmas(france.nouns), lemmas(france.adjectives)) == ([name], [adjective])


def test_a_narrower_word_does_not_stand_for_the_whole_concept():
    assert "daughter" not in lemmas(vocabulary("en")["child"].nouns)
    assert broader()["daughter"] == "child"
    assert "daughter" in kinds()["female"]


def test_babel_is_imported_only_for_a_standard_name():
    script = (
        "import sys; from lexygen.grammar.language.vocabulary import vocabulary;"
        "before = 'babel' in sys.modules; vocabulary('de')['price'];"
        "assert ('babel' in sys.modules) == before"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_file_saved_on_windows(pack):
    concepts = pack('\ufeff# Words\r\nprice = { noun = "price,cost" }\r\n')
    assert lemmas(concepts["price"].nouns) == ["price", "cost"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('price = { nuon = "price" }', "'price'.*'nuon' is not one of"),
        ('price = { noun = "price,, cost" }', "'price'.*word is missing"),
        ('price = { noun = "price (plurl: prices)" }', "'price'.*plurl"),
        ('price = { noun = ["price"] }', "'price'.*quoted text"),
        ('price = "price"', "'price'.*quoted text"),
        ('price = { noun = "price"', "words.toml is not valid TOML"),
    ],
)
def test_a_mistake_in_a_pack_is_named(pack, line, cause):
    with pytest.raises(LexygenError, match=cause):
        pack(line)["price"]


def test_an_unknown_language_is_named():
    with pytest.raises(LexygenError, match="'xx'"):
        vocabulary("xx")
