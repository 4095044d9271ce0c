"""Train the ranker and the calibrator, and report how they do on graphs that they did not see.

    python -m benchmarks.train DATA            # writes grammar/ranking/weights.json
    python -m benchmarks.train DATA --unread   # only scores the shipped weights on the unread data

Parsing takes nearly all of the time. With --cases, its output is kept in a folder, so that an
interrupted run goes on, and a change to the fitting alone takes seconds. Empty that folder
after any change to the grammar.
"""

import argparse
import json
import pickle
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

from lexygen.agent.config.home import cache_folder
from lexygen.grammar.ranking.model import WEIGHTS_FILE, shipped_weights
from lexygen.kg.embedder import PreloadedEmbedder, SentenceEmbedder

from .ranker.cases import Case
from .ranker.collecting import MADE, collect
from .ranker.fitting import fit, fold_of
from .ranker.report import Rated, calibration, draw_calibration, rated, table
from .sets import question_sets

# For each set: the most questions or conversations from one graph, and the weight of each.
# The weights keep the many tables of wide/ from drowning out the graphs that people publish.
TRAINING = {
    "wide": (28, 1.0),
    "native": (None, 3.0),
    "native-more": (None, 2.0),
    "styles": (None, 2.0),
    "nomisma": (None, 2.0),
    "everyday-more": (None, 2.0),
    "spider": (30, 1.0),
    "geoquery": (160, 1.0),
    "geoquery-lexicon": (160, 1.0),
    "qald9": (200, 1.0),
    "nobel": (None, 1.5),
    "everyday": (None, 3.0),
    "ck25": (None, 2.0),
    "unseen": (80, 2.0),
    "similar-words": (20, 0.7),
    "spider-dialogues": (10, 0.8),
    "everyday-dialogues": (None, 4.0),
    "nobel-dialogues": (None, 2.0),
    "unseen-dialogues": (None, 2.0),
}
_SYNTHETIC = {"everyday": 120, "nobel": 120, "ck25": 80}


def cases_of(options: argparse.Namespace, folder: Path) -> Iterator[tuple[str, Case]]:
    folder.mkdir(parents=True, exist_ok=True)
    embedder = PreloadedEmbedder(SentenceEmbedder(), cache_folder())
    sets = question_sets(options.data, folder)
    for name in (name for name in options.sets or TRAINING if name in sets):
        for run in sets[name]:
            file = folder / f"{name}.{run.name}.{'unread' if options.unread else 'read'}.pickle"
            most = round(options.share * (TRAINING[name][0] or 1000))
            if not file.exists() and (questions := run.records(unread=options.unread, most=most)):
                learns = not options.unread and name != "similar-words"
                synthetic = learns * _SYNTHETIC.get(name, 0)
                found = collect(run, questions, embedder, spoil=learns, synthetic=synthetic)
                file.write_bytes(pickle.dumps(found))
            if file.exists():
                yield from ((name, case) for case in pickle.loads(file.read_bytes()))


def report(sets: Mapping[str, list[Rated]], plot: Path | None) -> None:
    everything = [one for found in sets.values() for one in found]
    print(table(sets), "\n\n| confidence | right | n |\n| --: | --: | --: |")
    for said, right, count in calibration(everything):
        print(f"| {said:.2f} | {right:.2f} | {count} |")
    if plot:
        draw_calibration(everything, plot)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the folder that holds wide, native and so on")
    parser.add_argument("--sets", nargs="+", choices=TRAINING, help="all by default")
    parser.add_argument("--share", type=float, default=1.0, help="scales the samples")
    parser.add_argument("--cases", type=Path, help="keep the parsed questions in this folder")
    parser.add_argument("--unread", action="store_true", help="score the unread data; fit nothing")
    parser.add_argument("--plot", type=Path, help="draw the calibration into this PNG file")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        cases = list(cases_of(options, options.cases or Path(scratch)))
    if not cases:
        parser.error(f"{options.data} holds none of the question sets")
    if not options.unread and len({fold_of(case.graph) for _, case in cases}) < 3:
        parser.error("these sets have too few graphs to calibrate across")
    sets: dict[str, list[Rated]] = defaultdict(list)
    if options.unread:
        for name, case in cases:
            sets[name].append(rated(case, shipped_weights()))
    else:
        weights, by_fold = fit([(case, TRAINING[name][1]) for name, case in cases])
        WEIGHTS_FILE.write_text(json.dumps(asdict(weights), indent=1) + "\n", encoding="utf-8")
        for name, case in cases:
            made = set(MADE).intersection(case.question.tags)
            sets[min(made, default=name)].append(rated(case, by_fold[fold_of(case.graph)]))
    report(sets, options.plot)


if __name__ == "__main__":
    main()
