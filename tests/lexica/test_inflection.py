import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexygen.grammar.language.entry import Form, Frame, Word
from lexygen.grammar.language.inflection import inflector, languages
from lexygen.kg.errors import LexygenError

NOUN, VERB = Frame.CLASS_NOUN, Frame.TRANSITIVE


def table(text):
    return [[cell.strip() for cell in line.split(":")] for line in text.strip().splitlines()]


def forms(language, lemma, frame):
    return inflector(language).forms(Word(lemma), frame)


@pytest.mark.parametrize(
    ("language", "lemma", "plural"),
    table("""
    en: city: cities
    en: person: people
    en: address: addresses
    en: place of birth: places of birth
    en: official language: official languages
    de: Bundesland: Bundesländer
    de: Arzt: Ärzte
    de: Direktor: Direktoren
    de: Umsatz: Umsätze
    de: Quartal: Quartale
    it: energia: energie
    es: primer ministro: primeros ministros
    de: Breitengrad: Breitengrade
    de: Autorin: Autorinnen
    de: chemisches Element: chemische Elemente
    it: luogo di nascita: luoghi di nascita
    it: lingua ufficiale: lingue ufficiali
    it: provincia: province
    it: città: città
    es: población: poblaciones
    es: idioma oficial: idiomas oficiales
    es: país vecino: países vecinos
    """),
)
def test_plural(language, lemma, plural):
    assert forms(language, lemma, NOUN)[Form.PLURAL][0] == plural


@pytest.mark.parametrize(
    ("language", "lemma", "present", "past", "participle"),
    table("""
    en: star: stars: starred: starred
    en: visit: visits: visited: visited
    en: rewrite: rewrites: rewrote: rewritten
    en: take place: takes place: took place: taken place
    de: gründen: gründet: gründete: gegründet
    de: studieren: studiert: studierte: studiert
    de: entspringen: entspringt: entsprang: entsprungen
    de: angrenzen: grenzt an: grenzte an: angegrenzt
    de: antworten: antwortet: antwortete: geantwortet
    de: durchfließen: durchfließt: durchfloss: durchflossen
    de: durch|führen: führt durch: führte durch: durchgeführt
    de: Regie führen: führt Regie: führte Regie: Regie geführt
    de: sich befinden: befindet: befand: befunden
    it: trovarsi: trova: trovò: trovato
    it: registrarsi: registra: registrò: registrato
    it: accadere: accade: accadde: accaduto
    en: occur: occurs: occurred: occurred
    it: produrre: produce: produsse: prodotto
    it: costruire: costruisce: costruì: costruito
    it: avere luogo: ha luogo: ebbe luogo: avuto luogo
    es: encontrarse: encuentra: encontró: encontrado
    es: medir: mide: midió: medido
    es: fluir: fluye: fluyó: fluido
    es: contener: contiene: contuvo: contenido
    """),
)
def test_conjugation(language, lemma, present, past, participle):
    found = forms(language, lemma, VERB)
    cited = [found[form][0] for form in (Form.PRESENT, Form.PAST, Form.PARTICIPLE)]
    assert cited == [present, past, participle]


@pytest.mark.parametrize(
    ("language", "lemma", "frame", "form", "text"),
    table("""
    de: Land: class: plural: Ländern
    de: Fluss: class: singular: Flusses
    de: Präsident: class: singular: Präsidenten
    de: Kollege: class: plural: Kolleginnen
    de: angrenzen: transitive: present: angrenzt
    de: angrenzen: transitive: infinitive: anzugrenzen
    de: angrenzen: transitive: gerund: angrenzende
    de: geboren sein: intransitive: participle: geborenen
    de: hoch: gradable: positive: hohen
    de: hoch: gradable: superlative: höchsten
    de: bevölkerungsarm: gradable: comparative: bevölkerungsärmer
    it: attore: class: plural: attrici
    it: confinare: transitive: gerund: confinanti
    it: vendere: transitive: present plural: vendiamo
    it: essere situato: intransitive: participle: situate
    it: lungo: gradable: positive: lunghe
    it: grande: gradable: comparative: maggiore
    es: director: class: plural: directoras
    es: tener: transitive: present plural: tenemos
    es: estar ubicado: intransitive: participle: ubicadas
    es: francés: adjective: positive: francesa
    en: big: gradable: superlative: biggest
    en: heavy: gradable: comparative: heavier
    """),
)
def test_forms_that_a_question_may_hold(language, lemma, frame, form, text):
    assert text in forms(language, lemma, Frame(frame))[Form(form)]


def test_a_predicate_is_only_a_participle():
    assert forms("en", "be born", Frame.INTRANSITIVE_PP) == {Form.PARTICIPLE: ("born",)}


@pytest.mark.parametrize(("language", "lemma"), [("en", "populous"), ("it", "lungo")])
def test_degrees_of_several_words_are_left_to_the_parser(language, lemma):
    assert list(forms(language, lemma, Frame.GRADABLE)) == [Form.POSITIVE]


def test_a_daughter_is_no_form_of_a_son():
    assert forms("es", "hijo", NOUN)[Form.SINGULAR] == ("hijo",)


def test_spelled_forms_come_first_and_inflect():
    word = Word("Maus", "f", forms=((Form.PLURAL, "Mäuse"), (Form.SINGULAR, "Mausi")))
    found = inflector("de").forms(word, NOUN)
    assert found[Form.PLURAL][0] == "Mäuse"
    assert "Mäusen" in found[Form.PLURAL]
    assert found[Form.SINGULAR][:2] == ("Maus", "Mausi")


@pytest.mark.parametrize(
    ("language", "lemma", "gender"),
    table("de: Hauptstadt: f\nde: Währung: f\nit: data di nascita: f\nes: idioma: m"),
)
def test_gender(language, lemma, gender):
    assert inflector(language).gender(Word(lemma)) == gender


@pytest.mark.parametrize(
    ("frame", "pairs"),
    [
        (VERB, "flows flow won win located locate starred star visited visit founded found"),
        (VERB, "authored author named name supplies supply died die controlled control"),
        (NOUN, "breeds breed people person address address status status women woman"),
        (NOUN, "movies movie cities city houses house statuses status series series"),
    ],
)
def test_english_lemmas(frame, pairs):
    words = pairs.split()
    assert [inflector("en").lemmas(form, frame)[0] for form in words[::2]] == words[1::2]


@given(
    st.sampled_from(languages()), st.sampled_from(Frame), st.text("aeiorns| 'ßİ{}ZÄ", max_size=14)
)
def test_any_text_inflects(language, frame, text):
    rules = inflector(language)
    assert all(rules.forms(Word(text), frame).values())
    assert rules.lemmas(text, frame)


def test_unknown_language():
    with pytest.raises(LexygenError, match="Use de, en, es, it"):
        inflector("../en")
