"""Run the paper's experiments on the model route alone, through `lexygen eval`.

    python benchmarks/model_route.py DATA [RUN ...]

Each run takes many minutes. Give the same command again to resume one.
"""

import argparse
import subprocess
import sys
from pathlib import Path

GEOQUERY = "geoquery/graph.ttl geoquery/train.jsonl"
RUNS = {
    "geoquery-en": f"{GEOQUERY} --route llm --only en --lang en --sample 50",
    "geoquery-de": f"{GEOQUERY} --route llm --only de --lang de --sample 50",
    "additions": f"{GEOQUERY} --experiment additions --only en --lang en --sample 50",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds geoquery")
    parser.add_argument("runs", nargs="*", help=f"some of {', '.join(RUNS)}; all by default")
    options = parser.parse_args()
    if unknown := set(options.runs) - RUNS.keys():
        parser.error(f"there is no run {', '.join(sorted(unknown))}")
    for name in options.runs or RUNS:
        print(f"# {name}\n", flush=True)
        command = [sys.executable, "-m", "lexygen.agent.cli", "eval", *RUNS[name].split()]
        if status := subprocess.run(command, cwd=options.data, check=False).returncode:
            sys.exit(status)


if __name__ == "__main__":
    main()
