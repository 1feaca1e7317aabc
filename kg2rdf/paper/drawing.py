"""`draw`: writes a paper's drawings as DOT and SVG, or says which are stale."""

import hashlib
import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.files import write_output
from kg2rdf.base.jsonform import json_object
from kg2rdf.base.paths import PathLike
from kg2rdf.paper import dot
from kg2rdf.paper.diagrams import diagrams
from kg2rdf.paper.heuristics import PaperQueries
from kg2rdf.paper.lean import with_lean
from kg2rdf.paper.model import Problem
from kg2rdf.paper.reading import open_folder, read_sources
from kg2rdf.paper.thresholds import Overrides, load_thresholds

INSTALL_GRAPHVIZ = (
    "Graphviz's `dot` was not found, so there is DOT but no new SVG. Install it with "
    "`apt install graphviz`, `brew install graphviz` or `winget install graphviz`, and draw again."
)
_STAMP = re.compile(rb"<!-- kg2rdf ([0-9a-f]{32}) -->\n?\Z")
_OUR_NAMES = re.compile(r"(?:structure|heatmap|chapter-.*-(?:portrait|landscape))\.(?:dot|svg)").fullmatch
_SECONDS = 120


@dataclass(frozen=True)
class Drawings:
    """File names are those in the output folder."""

    files: tuple[str, ...]
    """Those that are there and up to date."""
    written: tuple[str, ...]
    removed: tuple[str, ...]
    stale: tuple[str, ...]
    graphviz: bool
    problems: tuple[Problem, ...]

    def to_json(self) -> dict[str, Any]:
        return json_object(self, "files", "written", "removed", "stale", "problems", "graphviz")


def _read(path: Path) -> bytes:
    """With Unix line ends, since Git may have changed them. Empty if there is no such file."""
    return path.read_bytes().replace(b"\r\n", b"\n") if path.is_file() else b""


def _digest(source: bytes, svg: bytes) -> bytes:
    return hashlib.sha256(source + svg).hexdigest()[:32].encode()


def _is_current(path: Path, source: bytes) -> bool:
    """An SVG ends with a digest of itself and its DOT, so that no Graphviz is needed to tell."""
    data = _read(path)
    if path.suffix == ".dot":
        return data == source
    stamp = _STAMP.search(data)
    return stamp is not None and stamp[1] == _digest(source, data[: stamp.start()])


def _is_ours(path: Path) -> bool:
    return bool(
        _OUR_NAMES(path.name) and ((data := _read(path)).startswith(dot.MARK.encode()) or _STAMP.search(data))
    )


def _svg(program: str, source: bytes) -> bytes | str:
    """The stamped drawing, or why there is none."""
    try:
        done = subprocess.run(
            [program, "-Tsvg"], input=source, capture_output=True, timeout=_SECONDS, check=False
        )
    except subprocess.TimeoutExpired:
        return f"it took over {_SECONDS} seconds"
    except OSError as error:
        return error.strerror or "it cannot be run"
    if done.returncode or b"</svg>" not in done.stdout:
        return os.fsdecode(done.stderr).strip().partition("\n")[0] or f"exit status {done.returncode}"
    svg = done.stdout.replace(b"\r\n", b"\n")
    return svg + b"<!-- kg2rdf " + _digest(source, svg) + b" -->\n"


def _render(program: str, target: Path, wanted: dict[str, bytes]) -> list[str]:
    failures = []
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = pool.map(lambda source: _svg(program, source), wanted.values())
        for number, (name, result) in enumerate(zip(wanted, results, strict=True), 1):
            progress.step("Drawing", number, len(wanted))
            if isinstance(result, str):
                failures.append(f"\n  {name}: {result}")
            else:
                write_output(target / name, result)
    if failures:
        raise Kg2rdfError(
            f"Graphviz could not draw these, though their DOT is written:{''.join(failures)}", target
        )
    return list(wanted)


def draw(
    folder: PathLike,
    output: PathLike,
    *,
    check: bool = False,
    status: PathLike | None = None,
    formal: PathLike | None = None,
    thresholds: Overrides | None = None,
    root: PathLike | None = None,
    engine: str | None = None,
) -> Drawings:
    """Bring the drawings in `output` up to date. With `check`, write nothing and list the stale ones."""
    sources, settings = open_folder(folder, root=root, engine=engine)
    paper = with_lean(read_sources(sources), formal, status)
    target, program = Path(output), shutil.which("dot")
    if target.exists() and not target.is_dir():
        raise Kg2rdfError("This is not a folder. Give --output a folder for the drawings.", target)
    present = sorted(path.name for path in target.glob("*") if _is_ours(path))
    # Where SVG never could be drawn, the DOT files are all that there is to keep up to date.
    with_svg = program or any(name.endswith(".svg") for name in present)
    queries = PaperQueries(paper, load_thresholds(settings, thresholds), settings.engine)
    wanted = {
        f"{name}.{extension}": text.encode()
        for name, text in diagrams(queries)
        for extension in (("dot", "svg") if with_svg else ("dot",))
    }
    stale = {name: source for name, source in wanted.items() if not _is_current(target / name, source)}
    left_over = [name for name in present if name not in wanted]
    written = []
    if not check:
        for name in filter(lambda name: name.endswith(".dot"), list(stale)):
            write_output(target / name, stale.pop(name))
            written.append(name)
        for name in left_over:
            (target / name).unlink()
        if program:
            written += _render(program, target, stale)
            stale = {}
    return Drawings(
        tuple(name for name in wanted if name not in stale),
        tuple(written),
        () if check else tuple(left_over),
        (*stale, *(left_over if check else ())),
        program is not None,
        paper.problems,
    )
