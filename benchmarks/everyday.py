"""Times what people do every day, and prints each figure beside its target. Needs the extra kg2rdf[lsp].

python benchmarks/everyday.py [--notes 10000] [--large 100000] [--repeat 3]

Marksman is timed beside the editor rows if it is on the PATH. From conda-forge, it needs its environment active.
"""

import argparse
import contextlib
import queue
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from editor import Editor
from harness import KG2RDF, make_vault, row, timed, yaml_pass

ORPHANS = "SELECT ?n { ?n a kg:Note %s { ?m kg:linksTo ?n . ?m a kg:Note } }"
KEYSTROKES = 15
TARGET = 'target: "[['
EDITOR_ROWS = {
    "link": "keystroke in a link to findings, in `lsp`",
    "yaml": "keystroke that breaks or mends the YAML to findings, in `lsp`",
    "completion": "keystroke in a link to a completion, in `lsp`",
    "watch": "edit to findings, in `--watch`",
}


def a_note(vault):
    return next(note for note in sorted((vault / "papers").iterdir()) if TARGET in note.read_text())


def typed(words):
    """Some words as they stand after each of their last keystrokes."""
    return [words[:-left] for left in range(KEYSTROKES, 0, -1)]


def in_editor(command, vault, patience, in_body=False):
    """Yields each row's name and median. Marksman knows no properties, so for it the link is typed `in_body`."""
    text, other = a_note(vault).read_text(), max((vault / "terms").iterdir()).stem
    if in_body:
        before, after = text + "\n[[", "]]\n"
    else:
        before, rest = text.split(TARGET, 1)
        before, after = before + TARGET, rest[rest.index("]]") :]
    with contextlib.closing(Editor(command, vault, patience)) as editor:
        editor.open(a_note(vault))
        editor.until_completed(before + other[:1], after)  # the vault is loaded by then
        names = typed(other[: KEYSTROKES + 2])
        yield "completion", statistics.median(editor.until_completed(before + name, after) for name in names)
        names = typed("a-note-that-nobody-wrote")
        yield "link", statistics.median(editor.until_reported(before + name + after, name) for name in names)
        if not in_body:  # the note loses its id and gets it back, so those that link to it are mapped again
            sound = f"{before}mended{after}"
            turns = [(sound.replace("\nkg:", "\nx\nkg:"), "cannot be read"), (sound, "mended")]
            yield (
                "yaml",
                statistics.median(editor.until_reported(*turn) for turn in turns * (KEYSTROKES // 2)),
            )


def in_watch(vault):
    note, command = a_note(vault), [*KG2RDF, "validate", "--watch", "--root", vault]
    text, delays = note.read_text(), []
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as watcher:
        reports = (line for line in watcher.stderr if "Watching" in line)
        next(reports)
        for number in range(KEYSTROKES):
            time.sleep(0.5)
            start = time.perf_counter()
            note.write_text(text.replace(TARGET, f"{TARGET}edit {number} ", 1))
            next(reports)
            delays.append(time.perf_counter() - start)
        watcher.terminate()
    note.write_text(text)
    return statistics.median(delays)


def editing(vault, patience):
    """Our seconds, and what to say of Marksman's."""
    ours = dict(in_editor([*KG2RDF, "lsp", "--root", vault], vault, patience)) | {"watch": in_watch(vault)}
    if not shutil.which("marksman"):
        return ours, {}
    (vault / ".marksman.toml").touch()
    theirs = dict.fromkeys(("link", "completion"), f"none in {patience:.0f} s")
    try:
        for name, seconds in in_editor(["marksman", "server"], vault, patience, in_body=True):
            theirs[name] = f"{seconds:.3f}"
    except queue.Empty:
        pass
    except BrokenPipeError:
        return ours, dict.fromkeys(theirs, "it does not start")
    return ours, theirs


def within(label, seconds, baseline, share, peer=""):
    verdict = "" if share is None else f"P/{share}" + ", **missed**" * (seconds > baseline / share)
    row(label, f"{seconds:.{3 if seconds < 0.2 else 2}f}", f"P/{baseline / seconds:.1f}", verdict, peer)


def at_most_twice(label, seconds, other, name, peer=""):
    verdict = "2 ×" + ", **missed**" * (seconds > 2 * other)
    row(label, f"{seconds:.{3 if seconds < 0.2 else 2}f}", f"{seconds / other:.2f} × {name}", verdict, peer)


def commands(vault, cache, baseline, repeat):
    def once(*arguments):
        return timed(*KG2RDF, *arguments, "--root", vault, "--cache-dir", cache).seconds

    def median(*arguments):
        return statistics.median(once(*arguments) for _ in range(repeat))

    def first():
        shutil.rmtree(cache, ignore_errors=True)
        return once("validate")

    def after_an_edit(*arguments):
        a_note(vault).write_text(a_note(vault).read_text().replace(TARGET, f"{TARGET}x", 1))
        return once(*arguments)

    within(
        "first `validate`, building the cache", statistics.median(first() for _ in range(repeat)), baseline, 5
    )
    within("`validate`, nothing changed", median("validate"), baseline, None)
    within("first `export`", once("export"), baseline, None)
    within("`validate` after the first edit, writing the store", after_an_edit("validate"), baseline, None)
    later = statistics.median(after_an_edit("validate") for _ in range(repeat))
    within("`validate` after a later edit", later, baseline, None)
    within("`validate --no-cache`", median("validate", "--no-cache"), baseline, 9)
    for command, share in (("analyze", 20), ("graph stats", 20), ("export", 8)):
        within(f"`{command}` after an edit", after_an_edit(*command.split()), baseline, None)
        within(f"`{command}`, nothing changed", median(*command.split()), baseline, share)
    exists, minus = (median("query", ORPHANS % form) for form in ("FILTER NOT EXISTS", "MINUS"))
    at_most_twice("orphans, with `FILTER NOT EXISTS`", exists, minus, "`MINUS`")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--notes", type=int, default=10_000)
    parser.add_argument("--large", type=int, default=100_000, help="the size for growth; 0 skips it")
    parser.add_argument("--repeat", type=int, default=3, help="runs of a command to take the median of")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder).resolve()
        baseline = yaml_pass(vault := make_vault(work / "vault", args.notes))
        print(f"{args.notes:,} notes. P, one pass of PyYAML over their frontmatter, is {baseline:.1f} s.\n")
        row("", "seconds", "ratio", "at most", "Marksman")
        row("---", "--:", "---", "---", "--:")
        commands(vault, work / "cache", baseline, args.repeat)
        patience = max(60, baseline * 8)  # enough for us to load the large vault
        small, theirs = editing(vault, patience)
        for name, label in EDITOR_ROWS.items():
            within(label, small[name], baseline, 200, theirs.get(name, ""))
        if args.large:
            large, theirs = editing(make_vault(work / "large", args.large), patience)
            for name, label in EDITOR_ROWS.items():
                label += f", at {args.large:,} notes"
                at_most_twice(label, large[name], small[name], f"{args.notes:,}", theirs.get(name, ""))


if __name__ == "__main__":
    main()
