"""Each limit, tried in a process whose memory and processor time are capped."""

import json
import resource
import subprocess
import sys

import pytest

from tests.reading.support import findings
from tests.support import REPO, kg2rdf

MEGABYTE = 1024 * 1024


def caps(seconds=20, megabytes=1024):
    def apply():
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
        resource.setrlimit(resource.RLIMIT_DATA, (megabytes * MEGABYTE,) * 2)

    return apply


def capped(*arguments):
    return kg2rdf(*arguments, preexec_fn=caps())


def head(yaml):
    return f"---\n{yaml}\n---\n[[body]]\n"


def test_a_note_past_a_limit_gets_a_finding_and_the_run_goes_on(make_vault):
    laughs = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
    merges = "a0: &a0 {k: v}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}\n" for n in range(60))
    past = {
        "huge.md": ("", "note_bytes"),
        "wide.md": (head("k: " + "é" * (MEGABYTE // 2)), "frontmatter_bytes"),
        "lists.md": (head("k: " + "[" * (MEGABYTE - 9)), "nesting"),
        "maps.md": (head("k: " + "{a: " * 200_000), "nesting"),
        "dashes.md": (head("k:\n" + "- " * 400_000 + "x"), "nesting"),
        "indents.md": (head("".join(f"{' ' * n}k:\n" for n in range(1000))), "nesting"),
        "laughs.md": (head(laughs), "alias_nodes"),
        "merges.md": (head(merges), "alias_nodes"),
        "echo.md": (head(f"a: &a {'x' * 500_000}\nb: [{'*a, ' * 9000}]"), "alias_nodes"),
    }
    root = make_vault({path: text for path, (text, _) in past.items()} | {"z.md": head("kg: 1")})
    with open(root / "huge.md", "wb") as file:
        file.truncate(8192 * MEGABYTE)
    found = json.loads(capped("validate", "--root", root, "--json", "--links").stdout)
    (root / "huge.md").unlink()
    said = {f["path"]: f["message"] for f in found if f["code"] == "KG002"}
    assert said.keys() == past.keys()
    assert all(f"limits.{limit}" in said[path] for path, (_, limit) in past.items()), said
    assert {f["path"] for f in found if f["code"] == "KG520"} == {*past, "z.md"} - {"huge.md"}
    assert ("z.md", "KG101") in {(f["path"], f["code"]) for f in found}


@pytest.mark.parametrize(
    ("limit", "value", "text"),
    [
        ("note_bytes", 5, "12345"),
        ("frontmatter_bytes", 6, head("k: é")),
        ("nesting", 3, head("a: {b: [c]}")),
        ("nesting", 4, head("a:\n  - b:\n      c: d")),
        ("nesting", 200, head("".join(f"{' ' * n}k:\n" for n in range(200)) + " " * 200 + "v")),
        ("alias_nodes", 3, head("a: &a [b, c]\nd: *a")),
    ],
    ids=lambda value: str(value)[:17],
)
def test_each_limit_is_exact_and_settable(make_vault, limit, value, text):
    for setting, expected in ((value, []), (value - 1, ["KG002"])):
        root = make_vault({"a.md": text, "kg2rdf.toml": f"[limits]\n{limit} = {setting}"})
        assert [code for code, _, _ in findings(root)] == expected


def test_no_setting_lets_nesting_overflow_the_stack(make_vault):
    deep = head("".join(f"{' ' * n}k:\n" for n in range(1200)) + " " * 1200 + "k: v")
    assert findings(make_vault({"a.md": deep, "kg2rdf.toml": "limits.nesting = 9999"})) == [
        ("KG002", "a.md", 202)
    ]


def test_a_megabyte_of_brackets_and_a_note_at_the_limit_are_read(make_vault):
    prose = "Some *words*, with `code` and $x$, that run on for a while.\n\n"
    notes = {"brackets.md": "[[" * (MEGABYTE // 2), "long.md": prose * (20 * MEGABYTE // len(prose) - 1)}
    root = make_vault({path: text + "\n[[end]]" for path, text in notes.items()})
    found = json.loads(capped("validate", "--root", root, "--json", "--links", "--no-cache").stdout)
    assert [(f["code"], f["path"]) for f in found] == [("KG520", path) for path in notes]


def test_a_chain_whose_closure_will_not_fit_is_refused(make_vault):
    root = make_vault({f"{n}.md": f"part_of:: [[{n + 1}]]" for n in range(5000)})
    for arguments in (["query", "ASK { ?a rel:part_of ?b }"], ["export", "--infer"]):
        done = capped(*arguments, "--root", root)
        assert done.returncode == 2
        assert "transitive_pairs" in done.stderr
    assert capped("query", "ASK { ?a rel:part_of ?b }", "--no-infer", "--root", root).returncode == 0
    assert capped("validate", "--root", root).returncode == 0


def test_no_run_of_one_thing_takes_quadratic_time():
    """Together they take a few seconds. A run that is quadratic in Python takes minutes."""
    done = subprocess.run(
        [sys.executable, "-m", "tests.reading.runs", "100000"],
        cwd=REPO,
        preexec_fn=caps(20),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-200:] + done.stderr
