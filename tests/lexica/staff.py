"""A graph with nodes between things, a hierarchy and numbers, and a way to ask it questions."""

from contextlib import contextmanager

from lexygen.agent import Chat

EX = "http://example.org/staff#"
GRAPH = f"""@prefix ex: <{EX}> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
ex:ann a ex:Person ; rdfs:label "Ann" ; ex:px1 ex:bob ; ex:px2 ex:s1, ex:s2 .
ex:bob a ex:Person ; rdfs:label "Bob" ; ex:px1 ex:cem ; ex:px2 ex:s3 .
ex:cem a ex:Person ; rdfs:label "Cem" .
ex:s1 a ex:Spell ; ex:px3 "F" ; ex:px4 ex:north .
ex:s2 a ex:Spell ; ex:px3 "G" ; ex:px4 ex:south ; ex:px5 2019 .
ex:s3 a ex:Spell ; ex:px3 "F" ; ex:px4 ex:south .
ex:north a ex:Site ; rdfs:label "Northgate" ; ex:heads 30 ; ex:rooms 4 .
ex:south a ex:Site ; rdfs:label "Southgate" ; ex:heads 40 ; ex:rooms 20 .
ex:west a ex:Site ; rdfs:label "Westgate" ; ex:heads 5 ; ex:rooms 0 .
"""


@contextmanager
def chatting(folder, graph, lexicon, name="en.csv"):
    (folder / "graph.ttl").write_text(graph)
    (folder / name).write_text(lexicon)
    with Chat(folder / "graph.ttl", llm="none", lexicon=[folder / name]) as chat:
        assert chat.knowledge.problems == []
        yield chat


def answer(chat, question):
    """The last column, as labels and numbers; or a yes or no."""
    turn = chat.ask(question, None)
    assert turn.status in ("answered", "empty"), turn.text
    if "boolean" in turn.results:
        return turn.results["boolean"]
    last = turn.results["head"]["vars"][-1]
    cells = (row[last] for row in turn.results["results"]["bindings"] if last in row)
    return {
        float(cell["value"])
        if "datatype" in cell
        else turn.labels.get(cell["value"], cell["value"])
        for cell in cells
    }
