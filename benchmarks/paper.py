"""Times `paper analyze --proposals` on 1,000 and 10,000 blocks. Exits 1 if the ratio is over 12.

Run it as `python benchmarks/paper.py [--repeat N] [FORMAT ...]`.
"""

import argparse
import gc
import random
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from kg2rdf import paper
from tests.paper.books import names_in, write_blueprint, write_folio, write_markdown

WRITERS = {"folio": write_folio, "markdown": write_markdown, "blueprint": write_blueprint}


def book(size):
    """Chapters of 100 blocks with sparse and dense sections. A block needs three; one edge in 20 looks ahead."""
    dice, fresh = random.Random(1), iter(f"b{number}" for number in range(size))
    sizes = (25, 2, 2, 12, 9, 15, 10, 25)
    chapters = [[[next(fresh) for _ in range(n)] for n in sizes] for _ in range(size // 100)]
    names = names_in(chapters)

    def needed(at):
        chance = dice.random()
        if chance < 0.05:
            return names[min(size - 1, at + 10 - at % 10)]
        return names[dice.randint(0, at) if chance < 0.2 else max(0, at - dice.randint(1, 20))]

    uses = {name: [needed(at) for _ in range(3)] for at, name in enumerate(names)}
    return chapters, uses, {name: dice.choice(["lemma"] * 5 + ["remark"]) for name in names}


def cpu_seconds(folder):
    gc.collect()
    start = time.process_time()
    paper.analyze(folder, proposals=True, cache_dir=folder.parent / "cache").to_json()
    return time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("formats", nargs="*", default=list(WRITERS))
    parser.add_argument("--repeat", type=int, default=3)
    options, ratios = parser.parse_args(), []
    gc.set_threshold(200_000, 50, 100)  # as the command does
    for name in options.formats:
        with tempfile.TemporaryDirectory() as scratch:
            folders = [WRITERS[name](Path(scratch, str(size)), *book(size)) for size in (1_000, 10_000)]
            cpu_seconds(folders[0])  # imports would flatter the ratio
            runs = [[cpu_seconds(folder) for folder in folders] for _ in range(options.repeat)]
        small, large = map(min, zip(*runs, strict=True))
        ratios.append(large / small)
        print(
            f"{name}: 1,000 blocks {small:.2f} s, 10,000 blocks {large:.2f} s, ratio {ratios[-1]:.1f}",
            flush=True,
        )
    return max(ratios) > 12


if __name__ == "__main__":
    sys.exit(main())
