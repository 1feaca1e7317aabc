"""The placement rules hold what is new or changed, and leave the rest alone."""

import shutil
import subprocess

import pytest

from kg2rdf import paper
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.paper.model import MAP_PATH
from tests.paper.books import BOOK, FOLIO, write_blueprint, write_folio, write_markdown
from tests.support import copy_vault, program, write_files

OUTLINE = [[list("abc"), list("defg")], [list("xyz")]]
OLD = {"a": ["c"]}


def commit(folder):
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--no-verify", "-m", "Draft"]):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
        subprocess.run([program("git"), *identity, *arguments], cwd=folder, check=True, capture_output=True)


def rules(folder, **options):
    return [breach.rule for breach in paper.check(folder, **options).breaches]


@pytest.fixture(params=[write_folio, write_markdown, write_blueprint])
def rewrite(request, tmp_path):
    """Commits a book below the top of a repository, and gives a function that writes it anew."""
    folder = request.param(tmp_path / "book", OUTLINE, OLD)
    commit(tmp_path)

    def again(outline=OUTLINE, **uses):
        shutil.rmtree(folder)
        return request.param(folder, outline, OLD | uses)

    return again


def test_only_new_forward_references_are_breaches(rewrite):
    assert rules(rewrite(g=["a"])) == []
    assert rules(rewrite(b=["d"])) == ["forward-reference"]
    assert rules(rewrite(b=["x"])) == ["forward-reference", "later-chapter"]


def test_sections_stay_within_bounds(rewrite):
    grown = [[list("abc"), [*"defg", *(f"n{number}" for number in range(14))]], [list("xyz")]]
    assert rules(rewrite(grown)) == []
    grown[0][1].append("last")
    assert rules(rewrite(grown)) == ["section-size"]
    assert rules(rewrite([[list("abc"), list("def")], [list("xyz")]])) == []
    assert rules(rewrite([[list("abc"), list("defg")], [list("xy")]])) == ["section-size"]


def test_a_move_needs_the_map(rewrite):
    folder = rewrite([[list("abc"), list("def")], [list("gxyz")]])
    assert (rules(folder), paper.check(folder).moved) == (["map"], ("g",))
    assert rules(write_files(folder, {MAP_PATH: "g went to C1."})) == []


def test_since_names_the_revision(rewrite, tmp_path):
    folder = rewrite(b=["d"])
    commit(tmp_path)
    assert (rules(folder), rules(folder, since="HEAD~1")) == ([], ["forward-reference"])
    for revision in ("nowhere", "--all"):
        with pytest.raises(Kg2rdfError, match="Cannot compare"):
            paper.check(folder, since=revision)


@pytest.mark.parametrize("source", [FOLIO, BOOK])
def test_old_faults_a_new_title_and_applied_proposals_pass(tmp_path, source):
    folder = copy_vault(source, tmp_path / "book")
    assert paper.check(folder).since is None and not paper.check(folder).ok
    commit(folder)
    manifest = folder / ("book.md" if source is BOOK else "groups/groups.ts")
    manifest.write_text(manifest.read_text().replace("Cosets", "Counting"))
    assert (rules(folder), paper.check(folder).changed) == ([], ())
    paper.apply(folder, ["P1", "P2", "P4"])
    assert rules(folder) == [] and "def:action" in paper.check(folder).moved


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [
        ("lemma", "| a | b |\n|---|---|\n" + "| 1 | 2 |\n" * 6, ["embedded-table"]),
        ("lemma", "| a | b |\n|---|---|\n" + "| 1 | 2 |\n" * 5 + "\n|x| is small.", []),
        ("lemma", "```\n| a | b |\n|---|---|\n" + "| 1 | 2 |\n" * 6 + "```", []),
        ("lemma", "\\begin{tabular}{cc}" + "1 & 2 \\\\ \\hline\n" * 7 + "\\end{tabular}", ["embedded-table"]),
        ("table", "| a | b |\n|---|---|\n" + "| 1 | 2 |\n" * 6, []),
    ],
)
def test_long_tables(tmp_path, kind, text, expected):
    commit(write_folio(tmp_path, OUTLINE, {}, {"b": kind}))
    assert rules(write_files(tmp_path, {"c0/b.md": text})) == expected


@pytest.mark.parametrize(
    ("uses", "words", "expected"),
    [
        ("ab", "kernel", ["other-chapter"]),
        ("abde", "kernel orbit", ["two-chapters"]),
        ("ab", "prime", []),
        ("xy", "kernel", []),
    ],
)
def test_advice_needs_both_words_and_edges(tmp_path, uses, words, expected):
    write_folio(tmp_path, [[list("abc")], [list("def")], [list("xyz")]], {"z": uses})
    for number, (names, word) in enumerate((("abc", "kernel"), ("def", "orbit"), ("xy", "prime"))):
        write_files(tmp_path, {f"c{number}/{name}.md": word for name in names})
    commit(tmp_path)
    result = paper.check(write_files(tmp_path, {"c2/z.md": words}))
    assert result.ok and [item.rule for item in result.advice] == expected
