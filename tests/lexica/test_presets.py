from dataclasses import replace

import pytest
from click.testing import CliRunner

from lexygen.agent import Chat
from lexygen.agent.cli import lexygen
from lexygen.agent.config.settings import load_settings
from lexygen.kg.rdf.terms import local_name
from tests.servers import oxigraph

# Invented facts in DBpedia's vocabulary.
DATA = """@prefix dbo: <http://dbpedia.org/ontology/> .
@prefix dbr: <http://dbpedia.org/resource/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
<http://dbpedia.org> {
dbr:Ilsa_Varno a dbo:Person ; rdfs:label "Ilsa Varno"@en ; dbo:birthPlace dbr:Keldor .
dbr:Tom_Orrel a dbo:Person ; rdfs:label "Tom Orrel"@en ; dbo:spouse dbr:Ilsa_Varno .
dbr:Keldor a dbo:City, dbo:Settlement, dbo:PopulatedPlace, dbo:Place ; rdfs:label "Keldor"@en ;
  dbo:populationTotal 5200 .
dbr:Quillmoor a dbo:Film, dbo:Work ; rdfs:label "Quillmoor"@en ; dbo:director dbr:Ilsa_Varno .
dbr:Ovra a dbo:River, dbo:Place ; rdfs:label "Ovra"@en ; dbo:length 410.0 .
dbr:Senna a dbo:River, dbo:Place ; rdfs:label "Senna"@en ; dbo:length 95.0 .
}"""


@pytest.fixture(scope="module")
def dbpedia(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dbpedia")
    (folder / "data.trig").write_text(DATA)
    with oxigraph([folder / "data.trig"], folder / "server") as url:
        settings = replace(load_settings("dbpedia", llm="none"), graph=url)
        with Chat(settings) as chat:
            yield chat


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Who directed Quillmoor?", "Ilsa_Varno"),
        ("Who is the husband of Ilsa Varno?", "Tom_Orrel"),
        ("Wo wurde Ilsa Varno geboren?", "Keldor"),
        ("Wie viele Einwohner hat Keldor?", "5200"),
        ("Qual è il fiume più lungo?", "Ovra"),
        ("¿Qué películas dirigió Ilsa Varno?", "Quillmoor"),
    ],
)
def test_dbpedia_on_a_server_of_our_own(dbpedia, question, answer):
    turn = dbpedia.ask(question)
    rows = turn.results["results"]["bindings"]
    assert [local_name(next(iter(row.values()))["value"]) for row in rows] == [answer]


def test_the_demos_lexicon_fits_its_graph():
    result = CliRunner().invoke(lexygen, ["lexicon", "check", "demo"], catch_exceptions=False)
    assert (result.exit_code, result.stdout) == (0, "")
