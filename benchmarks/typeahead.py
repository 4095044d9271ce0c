"""Type each question of a file key by key, and time the completions after every key.

python benchmarks/typeahead.py GRAPH QUESTIONS [--every N]
"""

import argparse
import statistics
import time
from pathlib import Path

from lexygen.agent import Chat
from lexygen.agent.web.cards import Cards
from lexygen.agent.web.completions import Completions
from lexygen.grammar import LANGUAGES
from lexygen.kg.pairs.question_files import read_records


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graph", type=Path)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--every", type=int, default=1, help="type only every Nth question")
    options = parser.parse_args()
    with Chat(options.graph, llm="none") as chat:
        chat.warm_up()
        completions, times, offered = Completions(chat, Cards(chat)), [], 0
        for language in LANGUAGES:
            # As in a chat that has been open for some seconds.
            chat.suggestions(language, 16)
        for record in read_records(options.questions)[:: options.every]:
            for length in range(1, len(record.question) + 1):
                began = time.perf_counter()
                offered += bool(completions.offer(record.question[:length], "en"))
                times.append(1000 * (time.perf_counter() - began))
    percentiles = statistics.quantiles(times, n=100)
    print(f"{len(times)} keys, {offered / len(times):.0%} with completions")
    print(f"median {percentiles[49]:.1f} ms, 95th percentile {percentiles[94]:.1f} ms")


if __name__ == "__main__":
    main()
