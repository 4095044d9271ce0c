"""Measures profiling, sampling and start-up: python -m benchmarks.profile_graphs DATA TASK

DATA is the folder of benchmark graphs. Each task prints the rows of a Markdown table.
"""

import argparse
import gzip
import json
import os
import statistics
import sys
import tempfile
import time
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import psutil

from lexygen.agent import Chat
from lexygen.exygen.profiling import GraphOptions, prepare, profile_of
from lexygen.exygen.profiling.aggregates import count_by_queries
from lexygen.exygen.profiling.sampling import STRATEGIES, Sampling, sample
from lexygen.exygen.profiling.shex import write_shex
from lexygen.kg.embedder import SentenceEmbedder
from lexygen.kg.endpoint import Endpoint
from lexygen.kg.rdf.files import read_quads
from lexygen.kg.stores import remote
from lexygen.kg.support.resources import ROOT
from tests.graphs.test_endpoints import counts as all_counts
from tests.graphs.test_profile import validated
from tests.servers import oxigraph, virtuoso

LEXYGEN = str(Path(sys.executable).with_name("lexygen"))
SHEXER = """
import sys
from shexer.shaper import Shaper
shaper = Shaper(graph_file_input=sys.argv[1], all_classes_mode=True, compression_mode="gz")
print(shaper.shex_graph(string_output=True))
"""
BARE_LOAD = """
import gzip, sys, pyoxigraph
store = pyoxigraph.Store(sys.argv[2])
store.bulk_load(gzip.open(sys.argv[1]), pyoxigraph.RdfFormat.N_TRIPLES)
"""
SERVERS = {"virtuoso": virtuoso, "oxigraph": oxigraph}
PROFILED = ["geoquery/graph.ttl", "ck25/graph.ttl", "scale/fb15k-wide.nt.gz", "scale/nomisma.nt.gz"]
FIRST = "What is the population of Sylhet?"
LATER = [
    "What is the population of Nthrowane?",
    "Which country is Sylhet in?",
    "Tell me about India",
    "How many cities are there?",
    "List all cities",
    "What is the average population of cities?",
    "Which cities have a population over 10 million?",
    "Which city has the highest population?",
    "Which country has the most cities?",
    "How many cities are there per country?",
    "Top 10 cities by population",
]


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


class Run(NamedTuple):
    seconds: float
    cpu: float
    megabytes: int
    output: str

    def __str__(self):
        return f"{self.seconds:.1f} s ({self.cpu:.1f} s CPU), {self.megabytes} MB"

    def __truediv__(self, other):
        return f"{self.seconds / other.seconds:.1f}× ({self.cpu / other.cpu:.1f}× CPU)"


def _children_cpu():
    return os.times().children_user + os.times().children_system


def timed(command, home):
    """Memory is the peak of the process and its children together."""
    start, spent, peak = time.monotonic(), _children_cpu(), 0
    with tempfile.TemporaryFile("w+") as output:
        process = psutil.Popen(command, stdout=output, env=os.environ | {"LEXYGEN_HOME": str(home)})
        while process.poll() is None:
            try:
                family = [process, *process.children()]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            except psutil.Error:
                pass  # one of them has just ended
            time.sleep(0.1)
        assert process.returncode == 0, command
        output.seek(0)
        return Run(time.monotonic() - start, _children_cpu() - spent, peak >> 20, output.read())


@contextmanager
def counted_requests():
    with patch.object(remote, "exchange", wraps=remote.exchange) as exchange:
        yield exchange


def shex(data, scratch, options):
    for name in ("nomisma", "geonames"):
        file = data / f"scale/{name}.nt.gz"
        ours = timed([LEXYGEN, "shex", file], scratch)
        theirs = timed([options.shexer_python, "-c", SHEXER, file], scratch)
        row(name, ours, f"sheXer {theirs}", theirs / ours)


def conformance(data, scratch, options):
    for file in (
        data / "geoquery/graph.ttl",
        data / "ck25/graph.ttl",
        ROOT / "data/demo/graph.ttl.gz",
    ):
        triples = {quad.triple for quad in read_quads(file)}
        row(file.parent.name, validated(write_shex(profile_of(file, scratch)), triples))


def scale(data, scratch, options):
    whole, tenth = data / "scale/geonames.nt.gz", scratch / "tenth.nt.gz"
    with gzip.open(whole) as source, gzip.open(tenth, "wb") as target:
        target.writelines(islice(source, 177_108))
    os.environ["LEXYGEN_HOME"] = str(scratch)
    for file in (tenth, whole):
        bare = timed([sys.executable, "-c", BARE_LOAD, file, scratch / file.stem], scratch)
        cold = timed([LEXYGEN, "ask", file, FIRST, "--llm", "none", "--json"], scratch)
        status = json.loads(cold.output)["status"]
        row(file.name, f"bare {bare}", f"{status} {cold}", cold / bare)
        with Chat(str(file), llm="none") as chat:
            for question in (FIRST, *LATER):
                spent = _family_cpu()
                turn = chat.ask(question)
                cpu = 1000 * (_family_cpu() - spent)
                row("", question, turn.status, f"{turn.elapsed_ms} ms ({cpu:.0f} ms CPU)")


def _family_cpu():
    process = psutil.Process()
    return sum(sum(member.cpu_times()[:2]) for member in (process, *process.children()))


def sampling(data, scratch, options):
    embedder = SentenceEmbedder()
    embedder.embed(["loaded before the clock runs"])
    for name in ("nomisma", "fb15k-wide"):
        with prepare(data / f"scale/{name}.nt.gz", scratch) as found:
            for strategy in STRATEGIES:
                drawn = sample(found.graph, found.profile, Sampling(strategy), embedder)
                share = len(drawn.triples) / found.profile.triples
                row(name, strategy, f"{share:.2%} of the triples", drawn.summary())
            seeds = [sample(found.graph, found.profile, Sampling(seed=n)) for n in range(1, 6)]
            least = min(min(drawn.predicate_coverage, drawn.class_coverage) for drawn in seeds)
            most = max(len(drawn.triples) for drawn in seeds) / found.profile.triples
            row(name, "coverage, five more seeds", f"at most {most:.2%}", f"at least {least:.2%}")


def counts(data, scratch, options):
    """The one pass over a file, against SPARQL aggregates on the embedded store."""
    for name in options.graphs:
        with prepare(data / name, scratch, GraphOptions(timeout=600)) as found:
            equal = all_counts(count_by_queries(found.graph)) == all_counts(found.profile)
            row(name, f"counts equal: {equal}")


def http(data, scratch, options):
    for name in options.graphs:
        local = profile_of(data / name, scratch)
        with SERVERS[options.server]([data / name], scratch / name.replace("/", "-")) as url:
            for kind, budget in (("full", 600), ("sampled", 0)):
                start = time.monotonic()
                with counted_requests() as requests:
                    found = profile_of(Endpoint(url), scratch, GraphOptions(profile_budget=budget))
                row(
                    name,
                    kind,
                    f"{time.monotonic() - start:.1f} s",
                    f"{requests.call_count} requests",
                    f"{len(found.properties)}/{len(local.properties)} predicates",
                    f"{found.named_classes}/{local.named_classes} classes",
                    f"{_pairs(found)}/{_pairs(local)} pairs",
                    f"counts equal: {all_counts(found) == all_counts(local)}",
                )


def _pairs(profile):
    return sum(len(class_.properties) for class_ in profile.classes.values())


def stores(data, scratch, options):
    """GeoQuery's English questions, on the embedded store and through Virtuoso."""
    graph, questions = data / "geoquery/graph.ttl", scratch / "english.jsonl"
    lines = (data / "geoquery/train.jsonl").read_text().splitlines(keepends=True)
    questions.write_text("".join(line for line in lines if json.loads(line)["lang"] == "en"))
    with virtuoso([graph], scratch / "virtuoso") as url:
        for name, source in (("embedded", graph), ("Virtuoso", url)):
            run = timed([LEXYGEN, "ask", source, "--llm", "none", "--batch", questions], scratch)
            (scratch / "answers.jsonl").write_text(run.output)
            row(name, run)
            score = [LEXYGEN, "eval", graph, questions, "--answers", scratch / "answers.jsonl"]
            figures = timed([*score, "--llm", "none", "--json"], scratch).output
            row(name, f"correct {json.loads(figures)['all']['correct']:.3f}")


def lookups(data, scratch, options):
    with prepare(data / "qald9/graph.nt.gz", scratch) as found:
        select = "SELECT ?o { ?s <http://www.w3.org/2000/01/rdf-schema#label> ?o } LIMIT 300"
        labels = [label.value for (label,) in found.graph.query(select).rows()]
        tasks = {
            "exact, 60 spans": lambda text: found.names.exact(
                [text, *(f"{text} {n}" for n in range(59))]
            ),
            "partial": lambda text: found.names.partial(text.split()[-1]),
            "similar": lambda text: found.names.similar(text[:2] + text[3:]),
        }
        for name, task in tasks.items():
            times = []
            for label in labels:
                start = time.process_time()
                task(label)
                times.append(1000 * (time.process_time() - start))
            row(name, f"median {statistics.median(times):.1f} ms", f"slowest {max(times):.1f} ms")


def main():
    tasks = {
        task.__name__: task
        for task in (shex, conformance, scale, sampling, counts, http, stores, lookups)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("task", choices=tasks)
    parser.add_argument("--graphs", nargs="+", default=PROFILED, help="for counts and http")
    parser.add_argument("--server", choices=SERVERS, default="virtuoso", help="for http")
    parser.add_argument("--shexer-python", default=sys.executable, help="a Python that has sheXer")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        tasks[options.task](options.data, Path(scratch), options)


if __name__ == "__main__":
    main()
