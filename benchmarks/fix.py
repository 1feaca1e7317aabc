"""How long `fix` takes over a vault in which every note needs it, against a cold `validate`.

python benchmarks/fix.py [NOTES]
"""

import json
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import KG2RDF, make_vault, timed

TARGET = 5
ROUNDS = 3


def damage(text: str) -> str:
    """Take away the type's tag and the related list, and write the first edge as shorthand."""
    text = re.sub(r"^  - kg/\w+$", "  - inbox", text, count=1, flags=re.M)
    text = re.sub(r"^related:\n(?:  - .*\n)+", "", text, count=1, flags=re.M)
    edge = r'^  - type: (\w+)\n    target: "(.*)"\n(?:    .*\n)*'
    return re.sub(edge, r'  - "#\1 \2"\n', text, count=1, flags=re.M)


def fixable(vault: Path, cache: Path) -> int:
    command = [*KG2RDF, "fix", "--check", "--json", "--root", vault, "--cache-dir", cache]
    return len(json.loads(subprocess.run(command, capture_output=True).stdout)["changed"])


def main() -> None:
    notes = int(sys.argv[1]) if sys.argv[1:] else 10_000
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        clean = make_vault(folder / "clean", notes, clean=True)
        damaged = shutil.copytree(clean, folder / "damaged")
        paths = list(damaged.rglob("*.md"))
        for path in paths:
            path.write_text(damage(path.read_text(encoding="utf-8")), encoding="utf-8")
        if (needing := fixable(damaged, folder / "cache")) != len(paths):
            sys.exit(f"Only {needing:,} of {len(paths):,} notes need fixing.")
        times: dict[str, list[float]] = {"validate, clean": [], "validate, damaged": [], "fix": []}
        for turn in range(ROUNDS):
            copy = shutil.copytree(damaged, folder / f"copy{turn}")
            for number, (what, vault) in enumerate(zip(times, (clean, copy, copy), strict=True)):
                cache = folder / f"cache{turn}-{number}"
                run = timed(*KG2RDF, what.partition(",")[0], "--root", vault, "--cache-dir", cache)
                times[what].append(run.seconds)
        if left := fixable(copy, folder / "cache"):
            sys.exit(f"fix left {left:,} notes unfixed.")
    medians = {what: statistics.median(seconds) for what, seconds in times.items()}
    print(f"{len(paths):,} notes, each run with an empty cache, median of {ROUNDS}")
    for what, seconds in medians.items():
        ratio = "" if what == "fix" else f"   fix takes {medians['fix'] / seconds:.1f} times this"
        print(f"{what:18} {seconds:6.1f} s{ratio}")
    if medians["fix"] > TARGET * medians["validate, damaged"]:
        sys.exit(f"That misses the target of {TARGET} times a cold validate of the same notes.")


if __name__ == "__main__":
    main()
