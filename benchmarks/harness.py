"""What the benchmarks share: generated vaults, timing a whole process, and a baseline to compare with."""

import compileall
import os
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import NamedTuple

from make_vault import write_vault

KG2RDF = [sys.executable, "-m", "kg2rdf"]

_YAML_PASS = """
import pathlib, sys, yaml
for path in pathlib.Path(sys.argv[1]).rglob("*.md"):
    yaml.safe_load(path.read_text(encoding="utf-8").split("---\\n")[1])
"""


class Run(NamedTuple):
    seconds: float
    """Wall time. Infinite if the time limit stopped it."""
    peak_bytes: int = 0


def compile_package() -> None:
    """As pip does on install. An editable checkout under PYTHONDONTWRITEBYTECODE would compile at every start."""
    compileall.compile_dir(Path(__file__).resolve().parents[1] / "kg2rdf", quiet=1)


def make_vault(folder: Path, notes: int, clean: bool = False) -> Path:
    compile_package()
    write_vault(folder, notes, clean=clean)
    return folder


def _resident(pid: int) -> int:
    """Of a process and all below it. Linux only; elsewhere 0."""
    try:
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    except OSError:
        return 0
    return pages * os.sysconf("SC_PAGE_SIZE") + sum(_resident(int(child)) for child in children)


def timed(*command: object, limit: float | None = None, memory: bool = False, cwd: Path | None = None) -> Run:
    """Run a command to its end. Exit 1 is findings; any other failure stops the benchmark."""
    start, peak = time.perf_counter(), [0]
    with subprocess.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, cwd=cwd
    ) as child:

        def sample() -> None:
            while child.returncode is None:
                peak[0] = max(peak[0], _resident(child.pid))
                time.sleep(0.1)

        if memory:
            threading.Thread(target=sample, daemon=True).start()
        try:
            errors = child.communicate(timeout=limit)[1].decode(errors="replace")
        except subprocess.TimeoutExpired:
            child.kill()
            return Run(float("inf"))
    if child.returncode not in (0, 1) or "Traceback" in errors:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{errors}")
    return Run(time.perf_counter() - start, peak[0])


def yaml_pass(vault: Path) -> float:
    """The baseline: one Python process running pure-Python `yaml.safe_load` over every note's frontmatter.

    A ratio to it carries over to another machine better than seconds do.
    """
    return timed(sys.executable, "-c", _YAML_PASS, vault).seconds


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


class Table:
    """Prints timings as Markdown, each beside its ratio to the YAML pass over the same vault."""

    def __init__(self, vault: Path, notes: int):
        self.baseline = yaml_pass(vault)
        print(f"{notes:,} notes. Parsing their frontmatter with PyYAML alone takes {self.baseline:.1f} s.\n")
        row("", "seconds", "against PyYAML alone")
        row("---", "--:", "---")

    def add(self, label: str, seconds: float) -> None:
        ratio = self.baseline / seconds
        row(
            label,
            f"{seconds:.2f}",
            f"{ratio:.1f} times as fast" if ratio >= 1 else f"{1 / ratio:.1f} times as long",
        )
