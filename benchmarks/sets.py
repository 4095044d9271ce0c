"""The question sets, and which of their questions are unread: scored, but never read or trained on.

DATA is laid out as docs/benchmarks.md describes.
"""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from lexygen.agent.config.settings import Settings, load_settings
from lexygen.evaluation.benchmark import sample
from lexygen.kg.pairs.question_files import read_records
from lexygen.kg.pairs.question_record import Record

from .similar_words import write_graphs

HERE = Path(__file__).resolve().parent
_UNREAD_OF_SPIDER = ("battle_death", "course_teach", "tvshow")


def _none(question: Record) -> bool:
    return False


def _all(question: Record) -> bool:
    return True


def _a_fifth(question: Record) -> bool:
    """Each with its translations."""
    return zlib.crc32(question.id.rpartition("-")[0].encode()) % 5 == 0


def _even_numbered(question: Record) -> bool:
    return int(question.id.split("-")[-2]) % 2 == 0


@dataclass(frozen=True)
class Run:
    """A file of questions on one graph."""

    name: str
    graph: Path | str
    questions: Path
    is_unread: Callable[[Record], bool] = _none
    options: dict[str, Any] = field(default_factory=dict)

    @property
    def is_there(self) -> bool:
        return self.questions.exists() and (isinstance(self.graph, str) or self.graph.exists())

    def settings(self) -> Settings:
        settings = load_settings(self.graph, llm="none", **self.options)
        return replace(settings, record_failures=False)

    def records(self, *, unread: bool, most: int | None = None) -> list[Record]:
        """The unread questions or the others; of more than `most`, always the same sample."""
        records = [r for r in read_records(self.questions) if self.is_unread(r) == unread]
        return records if most is None else sample(records, most, seed=0)


def _run(folder: Path, questions: str = "questions.jsonl", **more: Any) -> Run:
    graph = next(folder.glob("graph.*"), folder / "graph")
    is_unread = more.pop("is_unread", _none)
    ontologies = sorted(folder.glob("ontology.*"))
    return Run(folder.name, graph, folder / questions, is_unread, {"ontology": ontologies, **more})


def _folders(parent: Path) -> list[Path]:
    return sorted(path.parent for path in parent.glob("*/questions.jsonl"))


def question_sets(data: Path, scratch: Path) -> dict[str, list[Run]]:
    """Those whose files are there. `scratch` takes the graphs that are generated."""
    geoquery, qald, sciqa = data / "geoquery", data / "qald9", data / "sciqa"
    native = [_run(folder, is_unread=_even_numbered) for folder in _folders(data / "native")]
    demo = Run("everyday", "demo", HERE / "everyday" / "questions.jsonl")
    nomisma = Run("nomisma", data / "scale" / "nomisma.nt.gz", HERE / "more" / "nomisma.jsonl")
    more = [replace(run, questions=HERE / "more" / f"{run.name}.jsonl") for run in native]
    drafted = [
        replace(run, options=run.options | {"lexicon": [sheet]})
        for run in (*native, *(replace(run, is_unread=_none) for run in more))
        if (sheet := HERE / "drafted" / f"{run.name}.csv").exists()
    ]
    sets = {
        "native": native,
        "drafted": drafted,
        "undrafted": [replace(run, options=run.options | {"lexicon": []}) for run in drafted],
        "native-more": [replace(run, is_unread=_none) for run in more],
        "styles": [_run(folder) for folder in _folders(HERE / "styles")],
        "fresh-styles": [_run(folder, is_unread=_all) for folder in _folders(HERE / "fresh")],
        "nomisma": [nomisma],
        "fresh-nomisma": [replace(nomisma, questions=HERE / "fresh/coinage.jsonl", is_unread=_all)],
        "fresh-demo": [replace(demo, questions=HERE / "fresh/demo.jsonl", is_unread=_all)],
        "wide": [
            _run(folder, is_unread=_none if number % 4 else _all)
            for number, folder in enumerate(_folders(data / "wide"), 1)
        ],
        "spider": [
            _run(folder, is_unread=_all if folder.name in _UNREAD_OF_SPIDER else _none)
            for folder in _folders(data / "spider")
        ],
        "geoquery": [_run(geoquery, "train.jsonl", is_unread=_a_fifth)],
        "geoquery-lexicon": [
            _run(geoquery, "train.jsonl", is_unread=_a_fifth, lexicon=[HERE / "geoquery/lexicon"])
        ],
        "qald9": [_run(qald, "train.jsonl", is_unread=_a_fifth, lexicon=[qald / "lexicon"])],
        "everyday": [demo],
        "everyday-more": [replace(demo, questions=HERE / "more" / "demo.jsonl")],
        "nobel": [_run(data / "nobel")],
        "ck25": [_run(data / "ck25")],
        "unseen": [_run(folder) for folder in _folders(HERE / "unseen")],
        "similar-words": [
            _run(folder, is_unread=_all if folder.name.startswith("check") else _none)
            for folder in write_graphs(scratch / "similar-words")
        ],
        "sciqa": [_run(sciqa, "valid.jsonl", examples=[sciqa / "train.jsonl"])],
    }
    for name in ("spider", "nobel", "unseen", "everyday"):
        sets[f"{name}-dialogues"] = [
            replace(run, questions=run.questions.with_name("dialogues.jsonl")) for run in sets[name]
        ]
    return {name: runs for name, runs in sets.items() if runs and all(run.is_there for run in runs)}
