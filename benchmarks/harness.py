"""What the benchmarks share: generated vaults, the unit P, and timing a whole process."""

import compileall
import os
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import NamedTuple

MAKE_VAULT = Path(__file__).resolve().parents[2] / "shared" / "tools" / "make_vault.py"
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


def make_vault(folder: Path, notes: int, *options: str) -> Path:
    # As pip does on install. An editable checkout under PYTHONDONTWRITEBYTECODE would compile at every start.
    compileall.compile_dir(Path(__file__).resolve().parents[1] / "kg2rdf", quiet=1)
    tool = Path(os.environ.get("MAKE_VAULT", MAKE_VAULT))
    if not tool.exists():
        sys.exit(f"The benchmarks need the vault generator. Put it at {tool}, or name it in MAKE_VAULT.")
    subprocess.run([sys.executable, tool, str(notes), folder, *options], check=True)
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


def unit_p(vault: Path) -> float:
    """P: one Python process running pure-Python `yaml.safe_load` over every note's frontmatter once."""
    return timed(sys.executable, "-c", _YAML_PASS, vault).seconds
