"""How long each view of the explorer takes to appear in Chromium, and to follow a save.

python benchmarks/explorer.py [NOTES] [--command PATH/TO/kg2rdf]
"""

import argparse
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import quote

from harness import KG2RDF, Table, make_vault
from playwright.sync_api import Page, sync_playwright

ROUNDS = 5
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
]


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def views(note: Path, vault: Path) -> Iterator[tuple[str, str, str]]:
    """A label, an address, and the element that shows that the view is there."""
    name = quote(note.relative_to(vault).as_posix())
    yield "The front page", "/", "main a[href^='/type']"
    # Before the note and the table, which ask for these reports too.
    yield "Findings", "/findings", "main .finding"
    yield "Conflicts", "/conflicts", "main [role=status]:not(:text('Checking'))"
    yield "A note", f"/note?name={name}", "main .drawing canvas"
    yield "A type's table", "/type?name=paper", "main tbody tr"
    yield "A table, filtered and sorted", "/type?name=paper&q=e&sort=tags&desc=1", "main tbody tr"
    yield "A graph", f"/graph?note={name}", "main .drawing canvas"
    yield "A search", f"/search?q={note.stem.partition('-')[0]}", "main li a"
    yield "A named query", f"/query?name=edges&p.note={name}", "main tbody tr"


def tour(page: Page, vault: Path, table: Table) -> None:
    note = min((vault / "papers").glob("*.md"))

    def visit(address: str, sign: str) -> float:
        return seconds(lambda: (page.goto(address), page.wait_for_selector(sign)))

    def save(words: str) -> None:
        note.write_text(f"{note.read_text(encoding='utf-8')}\n\n{words}\n", encoding="utf-8")
        page.wait_for_function("words => document.body.textContent.includes(words)", arg=words)

    for label, address, sign in views(note, vault):
        table.add(f"{label}, the first time", visit(address, sign))
        table.add(f"{label}, again", statistics.median(visit(address, sign) for _ in range(ROUNDS)))
    visit(f"/note?name={quote(note.relative_to(vault).as_posix())}", "main .drawing canvas")
    saves = [seconds(lambda turn=turn: save(f"Save number {turn}.")) for turn in range(ROUNDS)]
    table.add("From a save to the open page", statistics.median(saves))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notes", nargs="?", type=int, default=10_000)
    parser.add_argument("--command", help="An installed kg2rdf to serve with, in place of this checkout.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        vault = make_vault(Path(name, "vault"), options.notes)
        table, start = Table(vault, options.notes), time.perf_counter()
        command = [options.command] if options.command else KG2RDF
        serve = ["serve", "--root", vault, "--port", "0", "--cache-dir", Path(name, "cache")]
        with subprocess.Popen([*command, *serve], stdout=subprocess.PIPE, text=True) as server:
            try:
                url = server.stdout.readline().split()[1]
                table.add("Starting the server", time.perf_counter() - start)
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
                page = browser.new_page(base_url=url)
                page.set_default_timeout(300_000)
                tour(page, vault, table)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
