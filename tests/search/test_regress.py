"""`regress`: which cases gate."""

import json

import pytest

from kg2rdf import Kg2rdfError
from kg2rdf.search import feedback, regress


@pytest.fixture
def vault(vault_of):
    return vault_of({"a.md": "heron", "b.md": "heron by the river", "c.md": "stork"})


@pytest.fixture
def run(vault):
    def run(*cases, name="cases.yaml", **options):
        (vault.root / name).write_text("cases:\n" + "".join(f"  - {{{case}}}\n" for case in cases))
        return regress(vault, name, **options)

    return run


@pytest.mark.parametrize(("kind", "passed"), [("target", False), ("guard", False), ("blocked", True)])
def test_targets_and_guards_gate_and_blocked_cases_do_not(run, kind, passed):
    report = run(
        "query: heron, path: a.md, top: 1",
        f"query: heron, path: b.md, top: 1, kind: {kind}, before: 4",
        f"query: heron, path: c.md, kind: {kind}, before: none",
    )
    assert [(case.rank, case.before, case.passed) for case in report.cases] == [
        (1, None, True),
        (2, 4, False),
        (None, None, False),
    ]
    assert (report.passed, report.mrr) == (passed, 0.5)


def test_feedback_is_off(vault, run, paths):
    for _ in range(5):
        feedback(vault, "heron", "b.md", success=True)
    assert paths(vault, "heron")[0] == "b.md"
    assert run("query: heron, path: b.md").cases[0].rank == 2


@pytest.mark.parametrize("name", ["cases.yaml", "heron.md"])
def test_the_cases_file_is_never_indexed(run, name):
    assert run("query: heron, path: a.md", name=name).cases[0].rank == 1


@pytest.mark.parametrize(
    ("now", "passed"),
    [
        ("top: 2", True),
        ("top: 5", False),
        ("top: 5, kind: target", False),
        ("top: 5, note: a better note now exists", True),
        ("top: 2, kind: blocked", False),
        ("top: 2, kind: blocked, note: the word is gone", True),
    ],
)
def test_a_guard_is_not_loosened_without_a_note(run, tmp_path, now, passed):
    first = run("query: heron, path: b.md, top: 3", "query: stork, path: c.md", save=tmp_path / "run.json")
    assert json.loads((tmp_path / "run.json").read_text()) == first.to_json()
    assert run(f"query: heron, path: b.md, {now}").passed
    report = run(f"query: heron, path: b.md, {now}", compare=tmp_path / "run.json")
    assert (report.passed, report.cases[0].before, report.mrr_before) == (passed, 2, 0.75)
    assert report.dropped == ("stork",)


def test_a_case_whose_note_is_gone_fails_and_says_so(run):
    [case] = run("query: heron, path: aa.md").cases
    assert (case.failed, case.reason) == (True, 'its path is not in the index. Did you mean "a.md"?')


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("", 1, 'needs "cases:"'),
        ("- a", 1, 'needs "cases:"'),
        ("cases: []", 1, 'needs "cases:"'),
        ("cases:\n  - {query: a", 2, "not valid YAML"),
        ("cases:\n  - heron", 2, "must be a mapping"),
        ("cases:\n  - path: a.md", 2, 'no "query"'),
        ("cases:\n  - query: a", 2, 'no "path"'),
        ("cases:\n  - query: [a]\n    path: a.md", 2, "must be one value"),
        ("cases:\n  - query: a\n    path: a.md\n    kind: gaurd", 4, "Unknown kind"),
        ("cases:\n  - query: a\n    path: a.md\n    tops: 1", 4, 'Did you mean "top"'),
        ("cases:\n  - query: a\n    path: a.md\n    top: 11", 4, "from 1 to 10"),
        ("cases:\n  - query: a\n    path: a.md\n    top: two", 4, "from 1 to 10"),
        ("cases:\n  - query: a\n    path: a.md\n    before: x", 4, "rank before"),
        ("cases:\n  - query: a\n    query: b", 3, "given twice"),
    ],
)
def test_a_malformed_cases_file_is_an_error_with_its_line(vault, tmp_path, text, line, message):
    (tmp_path / "cases.yaml").write_text(text)
    with pytest.raises(Kg2rdfError, match=message) as caught:
        regress(vault, tmp_path / "cases.yaml")
    assert caught.value.line == line


@pytest.mark.parametrize("text", ["", "[]", '{"version": 1, "cases": [1]}', '{"version": 2}'])
def test_a_saved_run_that_cannot_be_read_is_an_error(run, tmp_path, text):
    (tmp_path / "run.json").write_text(text)
    with pytest.raises(Kg2rdfError, match="--save"):
        run("query: heron, path: a.md", compare=tmp_path / "run.json")


def test_save_does_not_overwrite_the_cases(vault, run):
    with pytest.raises(Kg2rdfError, match="This is the cases file"):
        run("query: heron, path: a.md", save=vault.root / "cases.yaml")


def test_the_cases_of_the_knowledge_graph_scripts(vault_of, tmp_path):
    herons = {f"many/{number:02}.md": "heron " * (20 - number) + "x " * number for number in range(12)}
    vault = vault_of(herons | {"lib/kiln.md": "---\nkg: {id: 'term:kiln'}\n---\nstoneware firing"})
    cases = [
        "id: a, query: stoneware, expect: lib/, within_top_k: 1",
        "query: stoneware, expect: kil",
        "query: firing, expect_node: 'term:kiln', within_top_k: 3",
        "query: heron, expect_any: [x.md, many/03, many/01], within_top_k: 2",
        "query: heron, expect: many/11, within_top_k: 12",
        "query: heron, expect: lib/",
        "query: kiln, expect: nowhere/",
        "query: kiln, expect_node: 'term:klin'",
    ]
    (file := tmp_path / "cases.yaml").write_text("cases:\n" + "".join(f"  - {{{case}}}\n" for case in cases))
    report = regress(vault, file, save=tmp_path / "run.json")
    assert [case.rank for case in report.cases] == [1, 1, 1, 2, 12, None, None, None]
    assert report.mrr == 3.5 / 8
    assert [case.reason for case in report.cases if case.failed] == [
        "it is not in the first 10",
        "no path in the index holds that text",
        'no note has that id. Did you mean "term:kiln"?',
    ]
    file.write_text(file.read_text().replace("within_top_k: 2", "within_top_k: 4"))
    widened = regress(vault, file, compare=tmp_path / "run.json").cases[3]
    assert (widened.path, widened.before, widened.failed) == ("x.md | many/03 | many/01", 2, True)
