"""The diff of a change is one that `patch` and `git apply` take, with or without its splices."""

import dataclasses
import difflib
import random
import subprocess

import pytest

from kg2rdf import Vault, editing
from kg2rdf.base import unified_diff
from kg2rdf.editing.splices import Splice, apply
from kg2rdf.session.writer import Change, recode
from tests.support import program

PIECES = ["a", "é語", "[[Old]]", "\n", "\n", "\n\n", "-- x\n", "++ y", "\\", "@@ ", "\f", "\u2028", "\r"]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16"]


def random_change(rng, path):
    """The change, and the file before and after it as the diff has them: in UTF-8."""
    end, encoding = rng.choice(["\n", "\n", "\r\n", " "]), rng.choice(ENCODINGS)

    def text(pieces):
        return "".join(rng.choices(PIECES, k=pieces)).replace("\n", end)

    old = text(rng.choice([0, 1, 5, 60, 60, 900, 20_000 if end == " " else 9]))
    splices, at = [], rng.choice([0, rng.randint(0, len(old))])
    for _ in range(rng.randint(1, 12)):
        stop = min(len(old), at + rng.choice([0, 1, 3, 20, 500]))
        splices.append(Splice(at, stop, text(rng.choice([0, 1, 2, 8, 400]))))
        at = min(len(old), stop + rng.choice([0, 0, 1, 10, 40, 300]))
    new, shown = apply(old, splices), encoding.replace("16", "8")
    return recode(path, old.encode(encoding), new, splices), old.encode(shown), new.encode(shown)


@pytest.mark.parametrize("tool", [["patch", "-p1", "--fuzz=0"], ["git", "apply", "-v"]], ids=lambda t: t[0])
@pytest.mark.parametrize("splices", ["known", "unknown", "wrong"])
def test_a_diff_applies(tmp_path, tool, splices):
    rng = random.Random(splices)
    cases = [random_change(rng, f"note {number}.md") for number in range(300)]
    diffs = []
    for change, old, _ in cases:
        (tmp_path / change.path).write_bytes(old)
        given = {"known": change.splices, "unknown": (), "wrong": rng.choice(cases)[0].splices}[splices]
        other = dataclasses.replace(change, splices=given)
        assert other == change
        diffs.append(other.diff())
    subprocess.run([program("git"), "init", "-q"], cwd=tmp_path, check=True)
    command = [program(tool[0]), *tool[1:]]
    done = subprocess.run(command, input="".join(diffs).encode(), cwd=tmp_path, capture_output=True)
    assert done.returncode == 0 and b"(offset" not in done.stdout + done.stderr, done
    assert [change.path for change, _, new in cases if (tmp_path / change.path).read_bytes() != new] == []


def test_it_is_laid_out_as_difflib_does():
    rng = random.Random(0)
    for _ in range(200):
        old = [f"{number}\n" for number in range(rng.randrange(60))]
        new = [rng.choices([line, "", f"new {line}", f"{line}more {line}"], [20, 1, 1, 1])[0] for line in old]
        new = "".join(new).splitlines(keepends=True)
        change = Change("A.md", "".join(old).encode(), "".join(new).encode())
        assert change.diff() == "".join(difflib.unified_diff(old, new, "a/A.md", "b/A.md"))


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_rename_compares_only_the_lines_that_it_edits(make_vault, monkeypatch, encoding, end):
    root = make_vault({"Old.md": ""})
    (root / "Long.md").write_bytes(((f"Prose.{end}" * 40 + f"[[Old]]{end}") * 50).encode(encoding))
    compared, matches = [], unified_diff._matches
    monkeypatch.setattr(unified_diff, "_matches", lambda old, new: compared.extend(old) or matches(old, new))
    diff = editing.rename(Vault(root, cache=False), "Old", "New.md", dry_run=True).diff
    assert diff.count(f"\n-[[Old]]{end}+[[New]]{end}") == len(compared) == 50


def test_a_long_text_without_splices_gets_a_short_diff():
    old = ("Prose.\n\n" * 40 + "[[Old]]\n") * 500
    diff = Change("A.md", old.encode(), old.replace("Old", "New").encode()).diff()
    assert diff.count("\n-") == diff.count("\n-[[Old]]\n+[[New]]\n") == 500
