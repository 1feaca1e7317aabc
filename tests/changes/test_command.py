"""The command's three formats and its exit status."""

import json

from markdown_it import MarkdownIt

from kg2rdf.changes import Change, Diff, NoteDiff
from kg2rdf.cli.diff_text import MOST_BYTES, as_markdown
from tests.changes.support import ONTOLOGY, note
from tests.support import kg2rdf


def test_text_json_and_exit_status(repo):
    repo.save({"edge-ontology.yaml": ONTOLOGY, "A.md": "", "B.md": ""})
    same = kg2rdf("diff", "HEAD", "--exit-code", cwd=repo.top)
    assert (same.returncode, same.stdout) == (0, "No statement changed.\n")
    repo.write({"A.md": note('within: "[[B]]"')})
    done = kg2rdf("diff", "HEAD", cwd=repo.top)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == (
        "A.md\n  + rel:within [[B]]\nB.md\n  + rel:holds [[A]]  (inferred)\n\n2 statements changed: 2 added.\n"
    )
    done = kg2rdf("diff", "HEAD", "--json", "--exit-code", "--no-infer", cwd=repo.top)
    (only,) = json.loads(done.stdout)["notes"]
    assert (done.returncode, only["changes"][0]["value"]) == (1, "urn:kg2rdf:note:path/B.md")
    assert kg2rdf("diff", "--", "-x", cwd=repo.top).returncode == 2


def test_users_text_is_only_ever_code_in_markdown(repo):
    nasty = "@all <img src=x> ``` `\n```\n# [x](y) \x1b[31m"
    repo.save({"`@all` <b>.md": "words"})
    (repo.top / "`@all` <b>.md").unlink()
    repo.write(
        {"``@all\n# x.md": "words", "@all.md": note(json.dumps({nasty: nasty})), "@all`.md": note("a: [")}
    )
    text = kg2rdf("diff", "HEAD", "--format", "markdown", cwd=repo.top).stdout
    tokens = [inner for token in MarkdownIt().parse(text) for inner in token.children or [token]]
    assert "moved from" in text and "does not parse" in text and "\x1b" not in text
    assert {token.type for token in tokens if "@all" in token.content} == {"fence", "code_inline"}
    assert not any(token.type.startswith(("html", "link", "image")) for token in tokens)


def test_markdown_is_bounded_and_keeps_written_changes_first():
    def changed(name, inferred):
        return NoteDiff(
            name, name, "", "changed", None, (Change("added", "p", "", "語" * 999, inferred),) * 40
        )

    notes = (*(changed(f"{n}.md", True) for n in range(99)), changed("written.md", False))
    text = as_markdown(Diff("a", "b", "", "", notes, ("x" * 999,) * 99))
    assert len(text.encode()) <= MOST_BYTES
    assert "written.md" in text and "10 more statements" in text and "89 more notices" in text
    assert f"{100 - text.count('#### ')} more notes" in text
