"""Times `analyze` and each `graph` subcommand against a cold `validate`, or their growth with the vault.

python benchmarks/analyses.py [--notes 10000] [--yaml-pass]
python benchmarks/analyses.py --growth --notes 100000
"""

import argparse
import gc
import math
import sys
import tempfile
import time
from pathlib import Path

from harness import KG2RDF, make_vault, timed, yaml_pass

from kg2rdf import Vault, analysis
from kg2rdf.analysis import selection, summary

MOST_VALIDATES = 3
LEAST_SPEED_UP = 4
"""Of `analyze` over the YAML pass."""
MOST_EXPONENT = 1.5
"""Of time against notes: 1 is linear and 2 quadratic."""


def calls(vault: Path, other: Path) -> dict[str, list[str]]:
    notes = sorted(path.relative_to(vault).as_posix() for path in vault.glob("terms/*.md"))
    two = [notes[0], notes[-1]]
    whole = ("stats", "orphans", "density", "bridges", "synthesis", "clusters", "bidirectional")
    return {name: [] for name in ("analyze", *whole, "connectivity", "hubs")} | {
        "traverse": two[:1],
        "path": two,
        "common": two,
        "strength": two[:1],
        "compare": [str(other), str(vault)],
    }


def against_validate(folder: Path, notes: int, with_yaml_pass: bool) -> bool:
    vault, other = make_vault(folder / "vault", notes), make_vault(folder / "other", notes, clean=True)
    cold, warm = ("--root", vault, "--no-cache"), ("--root", vault, "--cache-dir", folder / "cache")
    validate = min(timed(*KG2RDF, "validate", *cold).seconds for _ in range(2))
    timed(*KG2RDF, "query", "ASK { ?note rel:part_of ?whole }", *warm)  # builds the whole cache
    print(f"{notes:,} notes. validate --no-cache: {validate:.1f} s\n")
    print("| command | no cache, s | × validate | graph cached, s | again, s |\n|---|--:|--:|--:|--:|")
    seconds = {}
    for name, arguments in calls(vault, other).items():
        command = [*KG2RDF, *([] if name == "analyze" else ["graph"]), name, *arguments]
        seconds[name], cached, again = (timed(*command, *options).seconds for options in (cold, warm, warm))
        times = f"{seconds[name]:.1f} | {seconds[name] / validate:.2f} | {cached:.1f} | {again:.1f}"
        print(f"| `{name}` | {times} |", flush=True)
    met = max(seconds.values()) <= MOST_VALIDATES * validate
    if with_yaml_pass:
        baseline = yaml_pass(vault)
        speed_up = baseline / seconds["analyze"]
        print(f"\nPyYAML alone: {baseline:.1f} s. analyze --no-cache is {speed_up:.1f} times as fast.")
        met &= speed_up >= LEAST_SPEED_UP
    return met


def cpu_seconds(root: Path) -> dict[str, float]:
    """Of each Python call, on one graph that is in memory already."""
    vault = Vault(root, cache=False)
    session = vault.session
    session.read(
        lambda _: None, lambda model: summary.scope(model) | selection.terms_read(session.settings())
    )
    seconds = {}
    for name, arguments in calls(root, root).items():
        start = time.process_time()
        getattr(analysis, name)(vault, *arguments).to_json()
        seconds[name] = time.process_time() - start
        print(f"{root.name} notes, {name}: {seconds[name]:.1f} s", file=sys.stderr)
    return seconds


def growth(folder: Path, notes: int) -> bool:
    gc.set_threshold(200_000, 50, 100)  # as the command line does
    small, large = (cpu_seconds(make_vault(folder / str(size), size)) for size in (notes // 10, notes))
    exponents = {name: math.log10(large[name] / small[name]) for name in small}
    print(f"| call | {notes // 10:,} notes, CPU s | {notes:,} notes, CPU s | exponent |\n|---|--:|--:|--:|")
    for name, exponent in exponents.items():
        print(f"| `{name}` | {small[name]:.1f} | {large[name]:.1f} | {exponent:.2f} |")
    return max(exponents.values()) <= MOST_EXPONENT


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--notes", type=int, default=10_000)
    parser.add_argument("--growth", action="store_true", help="compare with a vault a tenth of the size")
    parser.add_argument("--yaml-pass", action="store_true", help="also compare analyze with PyYAML alone")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        met = (
            growth(folder, args.notes)
            if args.growth
            else against_validate(folder, args.notes, args.yaml_pass)
        )
    print("\nEvery target is met." if met else "\nA target is missed.")
    sys.exit(not met)


if __name__ == "__main__":
    main()
