"""Times queries about tasks, sections and files, as whole processes. Prints a Markdown table.

python benchmarks/contents.py [--notes 10000] [--repeat 3]
"""

import argparse
import re
import shlex
import statistics
import tempfile
from pathlib import Path

from harness import KG2RDF, Table, make_vault, timed

QUESTIONS = Path(__file__).resolve().parents[1] / "docs" / "questions.md"


def add_contents(vault):
    """Every note gets two headings and two tasks, and one in five a picture."""
    notes = sorted(vault.rglob("*.md"))
    (vault / "pictures").mkdir()
    for number, note in enumerate(notes):
        lines = [
            f"\n## Plan\n\n- [ ] Read it again 📅 2031-{number % 12 + 1:02}-01 #shop",
            f"  - [x] Find it [project:: [[{notes[number % 20].stem}]]] [hours:: {number % 5}]",
            f"\n## Sources\n\n[[{notes[number - 1].stem}]]",
        ]
        if number % 5 == 0:
            (vault / "pictures" / f"{number}.svg").touch()
            lines += [f"![[{number}.svg]]"] * (number % 10 == 0)
        with note.open("a", encoding="utf-8") as file:
            file.write("\n".join(lines) + "\n")
    return notes[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notes", type=int, default=10_000)
    parser.add_argument("--repeat", type=int, default=3)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        vault = make_vault(Path(work, "vault"), args.notes, clean=True)
        edited, table = add_contents(vault), Table(vault, args.notes)

        def run(*arguments):
            return timed(*KG2RDF, *arguments, "--root", vault, "--cache-dir", Path(work, "cache")).seconds

        def median(*arguments, edit=False):
            times = []
            for _ in range(args.repeat):
                if edit:
                    edited.write_bytes(edited.read_bytes() + b"- [ ] One more\n")
                times.append(run(*arguments))
            return statistics.median(times)

        table.add("first `validate`, which reads no contents", run("validate"))
        small = 'SELECT (COUNT(*) AS ?n) { ?task kg:mark "x" }'
        table.add("the first query about tasks", run("query", small))
        table.add("the same, nothing changed", median("query", small))
        table.add("the same, after an edit", median("query", small, edit=True))
        table.add("`query open-tasks`", median("query", "open-tasks"))
        table.add(
            "`query unused-attachments`, after an edit", median("query", "unused-attachments", edit=True)
        )
        page = QUESTIONS.read_text(encoding="utf-8")
        asked = re.findall(r"^## ([^\n]*).*?^\$ kg2rdf (query [^']*'[^']*')", page, re.M | re.S)
        seconds, title = max((median(*shlex.split(command)), title) for title, command in asked)
        table.add(f'the slowest of the everyday questions, "{title}"', seconds)


if __name__ == "__main__":
    main()
