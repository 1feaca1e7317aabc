"""What a library would cost for each piece of plumbing. Times are CPU time.

pip install charset-normalizer filelock pathspec
python benchmarks/plumbing.py
"""

import copy
import itertools
import marshal
import os
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import charset_normalizer
import pathspec
from harness import make_vault

from kg2rdf.base.paths import is_left_out
from kg2rdf.base.settings import load_settings
from kg2rdf.base.text import decode
from kg2rdf.core.notes.note import Identity
from kg2rdf.session.cache.folder import cache_folder
from kg2rdf.session.cache.stores import CacheStore, NoteTables

# Each runs after a warm `validate`, so that modules which the command loads anyway are not counted.
CALLS = {
    "filelock": "import filelock; filelock.FileLock(sys.argv[1] + '.lock').acquire()",
    "platformdirs": "import platformdirs; platformdirs.user_cache_path('kg2rdf', appauthor=False)",
    "pathspec": "import pathspec; pathspec.PathSpec.from_lines('gitignore', ['templates'])",
    "charset-normalizer": "import charset_normalizer",
}
AFTER_VALIDATE = """
import contextlib, runpy, sys, time
call, root = sys.argv[1:]
sys.argv = ["kg2rdf", "validate", "--root", root]
with contextlib.suppress(SystemExit):
    runpy.run_module("kg2rdf", run_name="__main__")
sys.argv, warm = ["", root], time.process_time()
exec(call)
print(warm, time.process_time() - warm, file=sys.stderr)
"""


def milliseconds(action) -> float:
    times = []
    for _ in range(9):
        start = time.process_time()
        action()
        times.append(time.process_time() - start)
    return statistics.median(times) * 1000


def start_up(vault: Path) -> None:
    for name, call in CALLS.items():
        command = [sys.executable, "-c", AFTER_VALIDATE, call, vault]
        runs = [subprocess.run(command, capture_output=True).stderr.split()[-2:] for _ in range(5)]
        warm, added = (statistics.median(map(float, column)) * 1000 for column in zip(*runs, strict=True))
        print(f"  {name} adds {added:.0f} ms to a warm validate of {warm:.0f} ms ({added / warm:.1%})")


def tables(vault: Path) -> None:
    settings = load_settings(vault)
    state, ours = CacheStore(cache_folder(settings), settings).state, NoteTables(vault.parent / "rows")
    reduced, database = ours.reduce(state), vault.parent / "rows.db"

    def save(paths) -> None:
        rows = ((state.stamps[path], tuple(state.identities[path]), state.records[path]) for path in paths)
        with sqlite3.connect(database) as connection:
            connection.execute("PRAGMA synchronous = OFF")
            connection.execute("CREATE TABLE IF NOT EXISTS note (path TEXT PRIMARY KEY, row BLOB)")
            connection.executemany(
                "REPLACE INTO note VALUES (?, ?)", zip(paths, map(marshal.dumps, rows), strict=True)
            )

    def load() -> None:
        stamps, identities, records = {}, {}, {}
        for path, row in sqlite3.connect(database).execute("SELECT * FROM note ORDER BY path"):
            stamps[path], identity, records[path] = marshal.loads(row)
            identities[path] = tuple.__new__(Identity, identity)

    def save_edit() -> None:
        """The differences are found as they are now, and then written as rows."""
        ours.reduce(state)
        save([min(state.stamps)])

    save(list(state.stamps))
    print(
        f"  saving an edit: {milliseconds(lambda: ours.reduce(state)):.0f} ms, sqlite3 {milliseconds(save_edit):.0f}"
    )
    own = milliseconds(lambda: ours.restore(copy.copy(reduced[0]), *reduced[1:]))
    print(f"  loading: {own:.0f} ms, sqlite3 {milliseconds(load):.0f}")


def globs() -> None:
    names = ["a", "a.md", "!a", "#a", "[a]", "a "]
    paths = ["/".join(parts) for depth in (1, 2, 3) for parts in itertools.product(names, repeat=depth)]
    for glob in [
        "a",
        "*.md",
        "/a",
        "a/**",
        "a/*.md",
        "a*md",
        "a?a",
        "[!a]a",
        "!a",
        "#a",
        "a\\a",
        "/[[]a]",
        "a ",
    ]:
        spec = pathspec.PathSpec.from_lines("gitignore", [glob])
        differ = sum(spec.match_file(path) != is_left_out(path, [glob]) for path in paths)
        print(f"pathspec differs on {differ} of {len(paths)} paths for {glob!r}")


def encodings() -> None:
    text = "---\ntitle: Crème – “brûlée”\n---\nSee [[Café]].\n"
    samples = {name: text.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252")}
    samples |= {
        "short utf-8": "---\ndescription: Building so€ph".encode(),
        "short cp1252": b"caf\xe9",
        "cp1252 with an undefined byte": samples["cp1252"] + b"\x81",
        "cp1252 after a mark": b"\xef\xbb\xbf" + samples["cp1252"],
        "truncated utf-16": samples["utf-16"][:-1],
    }
    marked = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
    for name, options in {
        "guessing": {"cp_isolation": [*marked, "utf_16_le", "utf_16_be"]},
        "taking the first that fits": {"cp_isolation": marked, "steps": 1, "chunk_size": 0},
    }.items():
        found = {
            kind: charset_normalizer.from_bytes(data, **options).best() for kind, data in samples.items()
        }
        wrong = [kind for kind, match in found.items() if str(match) != decode(samples[kind]).text]
        print(f"charset-normalizer, {name}, misreads: {'; '.join(wrong)}")


if __name__ == "__main__":
    encodings()
    globs()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["KG2RDF_CACHE_DIR"] = f"{scratch}/cache"
        for notes in (100, 10_000):
            print(f"{notes:,} notes")
            start_up(vault := make_vault(Path(scratch, str(notes)), notes, clean=True))
        tables(vault)
