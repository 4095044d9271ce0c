from lexygen.grammar.language.entry import Form, Frame, Sense, Word
from lexygen.kg.rdf.terms import Iri

from .atlas import EX, load, loaded, path

CITY, COUNTRY, RIVER = (EX + "City",), (EX + "Country",), (EX + "River",)
NOUNS = (
    "LemonEntry,partOfSpeech,article_singular,writtenForm (singular),writtenForm (plural),"
    "preposition,SyntacticFrame,copulativeArg,prepositionalAdjunct,sense,reference,domain,range\n"
)
VERBS = (
    "LemonEntry,partOfSpeech,writtenFormInfinitive,writtenFormThridPerson,writtenFormPast,"
    "writtenFormPast,preposition,SyntacticFrame,subject,prepositionalAdjunct,sense,reference,"
    "domain,range,passivePreposition\n"
)
GRADABLES = (
    "LemonEntry,partOfSpeech,writtenForm,comparative,superlative_singular,SyntacticFrame,"
    "predFrame,sense,reference,oils:boundTo,oils:degree,domain,range,preposition\n"
)


def test_a_noun_starts_at_its_owner(tmp_path):
    rows = (
        "a,noun,masculine_il,capoluogo,XX,del,NounPPFrame,range,domain,1,ex: capital,"
        "ex:Country/ex:City,xsd:string\n"
        ",,,,,,,,,2,ex:P17,,\n"
        "b,noun,-,-,abitati,di,NounPPFrame,domain,range,1,ex:country,ex:City,ex:Country\n"
    )
    first, further, second = loaded(tmp_path, NOUNS + rows, "it/NounPPFrame.csv")
    assert first.word == further.word == Word("capoluogo", "m", ("di",))
    assert first.sense == Sense(path("capital"), COUNTRY + CITY)
    assert further.sense.relation == path("P17")
    assert second.word.lemma == "abitati"
    assert second.sense == Sense(path("^country"), COUNTRY, CITY)


def test_a_plural_from_another_row_is_left_out(tmp_path):
    row = "a,noun,,sede,{},di,NounPPFrame,range,domain,1,ex:capital,,\n"
    slipped, own = loaded(tmp_path, NOUNS + row.format("fiumi") + row.format("sedie"), "it/a.csv")
    assert (slipped.word.forms, own.word.forms) == ((), ((Form.PLURAL, "sedie"),))


def test_a_separable_verb_shows_its_seam(tmp_path):
    row = (
        "a,TrennVerb,umleiten,leitet um,leitete um,umgeleitet,im,IntransitivePPFrame,"
        "domain,range,1,ex:flowsThrough,ex:River,ex:City\n"
    )
    (entry,) = loaded(tmp_path, VERBS + row, "de/a.csv")
    assert (entry.frame, entry.word) == (Frame.INTRANSITIVE_PP, Word("um|leiten", None, ("in",)))
    assert entry.sense == Sense(path("flowsThrough"), RIVER, CITY)


def test_auxiliaries_come_off_and_an_odd_passive_is_an_entry(tmp_path):
    row = (
        "a,verb,cuocere,cuoce,ha cotto,è stato cotto,-,TransitiveFrame,"
        "range,domain,1,ex:country,ex:City,ex:Country,con\n"
    )
    active, passive = loaded(tmp_path, VERBS + row, "it/a.csv")
    assert active.word.forms == ((Form.PARTICIPLE, "cotto"),)
    assert active.sense == Sense(path("^country"), COUNTRY, CITY)
    assert passive.word.prepositions == ("con",)
    assert passive.sense == Sense(path("country"), CITY, COUNTRY)


def test_a_gradable_measures_its_range(tmp_path):
    rest = "AdjectiveSuperlativeFrame,PredSynArg,1,oils:CovariantScalar,ex:population"
    rows = (
        f"a,adjective,grande,más grande que,la más grande,{rest},oils:high,ex:Country,ex:City,de\n"
        f"b,adjective,chico,más chico que,el más chico,{rest},oils:low,ex:Country,xsd:integer,de\n"
        f"c,adjective,poblado,menos poblado,el menos poblado,{rest},oils:low,owl:Thing,ex:City,de\n"
    )
    entries = loaded(tmp_path, GRADABLES + rows, "es/a.csv")
    found = [(e.word, e.sense.start_classes, e.sense.covariant) for e in entries]
    assert found == [
        (Word("grande"), CITY, True),
        (Word("chico"), COUNTRY, False),
        (Word("poblado"), CITY, True),
    ]


def test_an_adjective_has_a_value(tmp_path):
    text = (
        "LemonEntry,writtenForm,SyntacticFrame,reference,owl:onProperty,owl:hasValue,domain,range\n"
        "a,Borean,AdjectiveAttributiveFrame,owl:Restriction,ex:country,res:Borea,ex:City,ex:City\n"
    )
    (entry,) = loaded(tmp_path, text, "en/a.csv")
    assert entry.sense == Sense(
        path("country"), CITY, value=Iri("http://dbpedia.org/resource/Borea")
    )


def test_class_nouns_need_no_header_and_a_rare_class_is_in_doubt(tmp_path):
    text = "ex:City,town,towns\n" * 4 + "ex:River,town,towns\nxsd:date,year,years\nex:Country,-,-\n"
    entries = loaded(tmp_path, text, "en/DomainOrRange.csv")
    assert [(e.sense.start_classes, e.doubt) for e in entries] == [(CITY, 0), (RIVER, 0.75)]


def test_a_malformed_row_is_reported(tmp_path):
    row = "a,noun,,sede,sedi,di,NounPPFrame,{},domain,1,ex:capital,,\n"
    entries, (problem,) = load(
        tmp_path, NOUNS + row.format("rnage") + row.format("range"), "it/a.csv"
    )
    assert len(entries) == 1
    assert str(problem).endswith("a.csv:2: An argument must be 'domain' or 'range', not 'rnage'.")
