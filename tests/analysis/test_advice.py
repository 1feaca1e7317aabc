"""Follows each piece of advice as `analyze` prints it: the conflict goes, and nothing new is wrong."""

import json
import random
import re
import shlex
from collections import Counter

import pytest
from typer.testing import CliRunner

from kg2rdf import Kg2rdfError, Vault, analysis, editing
from kg2rdf.analysis.checks import checks
from kg2rdf.assistant.checking import check_tools
from kg2rdf.cli.main import app
from kg2rdf.server.explorer import conflicts
from tests.analysis.test_schema import ONTOLOGY
from tests.support import write_files


def note(name, *edges, by=None, kind="claim", status=None, more=""):
    """An edge is "TYPE TARGET", perhaps with a status after it. `by` is the name of its successor."""
    lines = [f"tags: [kg/{kind}]", "kg:", f"  id: {kind}:{name}", f"  type: {kind}"]
    lines += [f"  status: {status or 'deprecated'}"] if by or status else []
    lines += [f"  deprecated_by: {kind}:{by}", "  superseded_at: 2020-03-01"] if by else []
    parts = [edge.split() for edge in edges]
    if parts:
        lines += [f"related: {json.dumps(list({f'[[{p[1]}]]': 0 for p in parts}))}", "relationships:"]
    for edge, target, *state in parts:
        lines += [f"  - type: {edge}", f'    target: "[[{target}]]"', *(f"    status: {s}" for s in state)]
    return {f"{name}.md": "\n".join(["---", *lines, *more.splitlines(), "---", ""])}


def mechanism(name, polarity, *edges):
    return note(name, *edges, kind="mechanism", more=f"polarity: {polarity}\ncause: rain\neffect: yield")


def plain(name, frontmatter="", body=""):
    return {f"{name}.md": f"---\n{frontmatter}\n---\n{body}\n"}


def moved(files, **paths):
    return {paths.get(name[:-3], name): text for name, text in files.items()}


def gone(name, *edges):
    return note(name, *edges, status="deprecated")


A, B, C = note("a"), note("b"), note("c")
RAIN = mechanism("a", "increases") | mechanism("b", "decreases")
RULE = {
    "kg2rdf.toml": 'rules = ["r.rq"]\n',
    "r.rq": "CONSTRUCT { ?a rel:contradicts ?b } WHERE { ?a rel:cites ?b }",
}
CASES = {
    "opposing_polarity": {
        "two notes": (RAIN, 3),
        "one is built on": (RAIN | note("c", "builds_on a") | note("d", by="b", kind="mechanism"), 3),
        "one note": ({"a.md": RAIN["a.md"] + "polarity:: decreases\n"}, 2),
        "plain notes of a matched type": (
            plain("Mechanisms/a", "cause: rain\neffect: yield\npolarity: increases")
            | plain("Mechanisms/b", "cause: rain\neffect: yield\npolarity: decreases")
            | {"edge-ontology.yaml": ONTOLOGY},
            1,
        ),
        "awkward names": (moved(RAIN, a="-it's $a.md", b="x/-it's $a.md"), 3),
        "a name that no link can hold": (moved(RAIN, b="b#.md"), 3),
        "a tab in a name": (moved(RAIN, a="a\tb.md", b="c.md"), 3),
    },
    "unresolved_contradicts": {
        "one edge": (note("a", "contradicts b") | B, 3),
        "from both ends": (note("a", "refutes b", "contradicted_by b") | note("b", "contradicts a"), 3),
        "the winner came from the loser": (note("a", "contradicts b", "derived_from b") | B, 3),
        "the loser supports a note": (note("a", "contradicts b") | note("b", "supports c") | C, 3),
        "the loser replaced notes": (note("a", "contradicts b") | B | note("c", by="b"), 3),
        "between mechanisms": (RAIN | mechanism("a", "increases", "contradicts b"), 3),
        "a property": (plain("a", 'contradicts: ["[[b]]", "[[c]]"]') | plain("b"), 3),
        "an inline field": (plain("a", body="contradicts:: [[b]]") | B, 3),
        "a link with a label": (
            plain("a", body="See.\n\ncontradicts:: [[b#Why|no]]") | plain("b", body="# Why"),
            3,
        ),
        "a Markdown link": (plain("a", body="contradicts:: [the other](b.md)") | B, 3),
        "a type that the ontology lacks": (plain("a", 'type: zine\ncontradicts: "[[b]]"') | plain("b"), 1),
        "a note with no id": (note("a", "contradicts b") | plain("b", "kg:\n  type: claim"), 3),
        "shorthand": (plain("a", 'relationships:\n  - "#contradicts [[b]]"\n  - "#cites [[b]]"') | B, 3),
        "by a rule": (note("a", "cites b") | B | RULE, 3),
    },
    "supersession_cycles": {
        "two notes": (note("a", by="b") | note("b", by="a"), 2),
        "three and a tail": (
            note("a", by="b") | note("b", by="c") | note("c", by="a") | note("d", by="b"),
            3,
        ),
        "its own successor": (note("a", by="a"), 2),
        "its own, and replaced": (note("a", by="a") | note("b", "supersedes a") | note("c", by="a"), 2),
        "one came from the other": (note("a", "derived_from b", by="b") | note("b", by="a"), 2),
        "one is contradicted": (note("a", by="b") | note("b", by="a") | note("c", "contradicts a"), 2),
        "no deprecated status": (note("a", by="b", status="draft") | note("b", by="a"), 2),
        "long": ({k: v for n in range(14) for k, v in note(f"n{n}", by=f"n{(n + 1) % 14}").items()}, 5),
    },
    "supersession_chains": {
        "to a live note": (note("a", by="b") | note("b", by="c") | C, 1),
        "a name with a hyphen": (moved(note("a", by="b") | note("b", by="c") | C, a="-a b.md"), 1),
        "to an unreadable note": (note("a", by="b") | note("b", by="c") | note("c", more="x: ["), 1),
        "a dead end": (note("a", by="b") | gone("b"), 2),
        "a far dead end": (note("a", by="b") | note("b", by="c") | gone("c"), 2),
        "a dead end that is superseded": (note("a", by="b") | gone("b") | note("c", "supersedes b"), 3),
        "a dangling successor": (note("a", by="b") | note("b", by="nobody"), 2),
        "a misspelt successor": (note("a", by="b") | note("b", by="currant") | note("current"), 3),
    },
    "unadjudicated_disputed": {
        "one edge": (note("a", "cites c", "cites b disputed") | B | C, 3),
        "to a missing note": (note("a", "cites b disputed"), 3),
    },
    "edge_cycles": {
        "three notes": (note("a", "before b", "after c") | note("b", "before c") | C, 3),
        "one note": (note("a", "part_of a"), 1),
        "written from both ends": (note("a", "parent_of b", "child_of b") | note("b", "father_of a"), 2),
        "two cycles": (note("a", "before b", "before c") | note("b", "before a") | note("c", "before a"), 1),
    },
    "opposed_edges": {
        "one note": (note("a", "supports b", "opposes b") | B, 2),
        "from both ends": (note("a", "enables b", "prevents b") | note("b", "enabled_by a"), 2),
    },
    "rests_on_deprecated": {
        "a successor": (note("a", "builds_on b") | note("b", by="c") | C, 2),
        "no successor": (note("a", "supported_by b") | gone("b", "supports a"), 1),
        "it is the successor": (note("a", "derived_from b") | note("b", by="a"), 1),
        "the successor came from it": (
            note("a", "derived_from b") | note("b", by="c") | note("c", "derived_from b"),
            1,
        ),
        "the successor opposes it": (A | note("b", "supports a", by="c") | note("c", "opposes a"), 1),
        "by two routes": (
            note("a", "derived_from b", "derived_from c") | note("b", "derived_from c") | gone("c"),
            1,
        ),
        "it cites the successor": (note("a", "builds_on b", "cites c") | note("b", by="c") | C, 2),
        "it rests on the successor too": (note("a", "builds_on b", "builds_on c") | note("b", by="c") | C, 1),
        "a label": (plain("a", 'builds_on: ["[[c]]", "[[b|the old one]]"]') | gone("b") | C, 1),
        "a property": (plain("a", 'builds_on: "[[b]]"') | note("b", by="c") | C, 2),
    },
}
"""For each check: a vault, and the number of ways that its first conflict is given."""


def run(*words):
    done = CliRunner().invoke(app, [*words], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def printed_options(text, check):
    """For each conflict of the check, its options, each as the lines of its steps."""
    found = []
    for line in text.partition(f"({check}):")[2].partition("\n\n")[0].split("\n")[1:]:
        if re.match(r" {2,3}\S", line):
            found.append([])
        elif re.fullmatch(r" {6}\S.*:", line):
            found[-1].append([])
        elif line.startswith(" " * 8):
            found[-1][-1].append(line.strip())
    return found[:-1]  # the last is the check's remedy


def edit_by_hand(lines, at, words):
    """As a person would, who has only the words and the line."""
    quoted = re.findall("`(.*?)`", words)
    if words.startswith("under `kg`, remove"):
        assert lines[at].split(":")[0].strip() in quoted
        keys = [key.partition(":")[0] for key in quoted[1:]]
        lines[:] = [line for line in lines if not line.startswith(tuple(f"  {key}:" for key in keys))]
        lines[lines.index("kg:") + 1 : 0] = [f"  {key}" for key in quoted if ":" in key]
    elif "` entry for `" in words:
        change, edge, target = quoted
        assert lines[at : at + 2] == [f"  - type: {edge}", f'    target: "{target}"']
        replaces = change.startswith("status") and lines[at + 2].startswith("    status")
        lines[at + 2 : at + 2 + replaces] = ["    " + change.replace("evidence", "evidence: [A letter]")]
    elif words.startswith("remove the entry"):
        assert quoted[0] in lines.pop(at)
    else:
        assert words.startswith("remove") and quoted[0] in lines[at]
        lines[at] = re.sub(rf'"?{re.escape(quoted[0])}"?(, )?', "", lines[at])


def follow(root, step):
    if step.startswith("kg2rdf "):
        run(*shlex.split(step)[1:])
        return
    path, line, words = re.fullmatch(r"In (.*?):(\d+), (.*)\.", step).groups()
    lines = (root / path).read_text().split("\n")
    edit_by_hand(lines, int(line) - 1, words)
    (root / path).write_text("\n".join(lines))


def state(root):
    """The conflicts, each by what it is about, and the findings that `validate --strict` fails on."""
    vault, found = Vault(root, cache=False), []
    for check, items in analysis.analyze(vault).conflicts.by_check():
        for item in items:
            notes = item.notes[:1] if check.key == "supersession_chains" else item.notes
            edge = "" if check.key == "unresolved_contradicts" else getattr(item, "edge", "")
            found.append((check.key, edge, frozenset(one.path or one.id for one in notes)))
    return found, Counter((finding.code, finding.path) for finding in vault.validate())


def check_advice(root, files, check, number=0):
    """Follows each option of one conflict, from the same start, and returns how many there are."""
    conflicts, findings = state(write_files(root, files))
    meant = [conflict for conflict in conflicts if conflict[0] == check][number]
    options = printed_options(run("analyze", "--root", str(root)), check)[number]
    for steps in options:
        assert steps
        for step in steps:
            follow(root, step)
        left, found = state(root)
        assert meant not in left, steps
        assert set(left) <= set(conflicts), steps
        assert not found - findings, steps
        write_files(root, files)
    return len(options)


def test_every_shipped_check_has_cases():
    assert {check.key for check in checks()} == {check for check, cases in CASES.items() if cases}


@pytest.mark.parametrize(("check", "case"), [(check, case) for check in CASES for case in CASES[check]])
def test_following_the_advice_settles_the_conflict(tmp_path, check, case):
    files, options = CASES[check][case]
    assert check_advice(tmp_path / "my vault", files, check) == options


@pytest.mark.parametrize("seed", range(4))
def test_advice_holds_where_conflicts_are_tangled(tmp_path, seed):
    rng, names, files = random.Random(seed), "abcdef", {}
    kinds = (
        "derived_from",
        "source_of",
        "supports",
        "opposed_by",
        "builds_on",
        "before",
        "after",
        "contradicts",
    )
    for name in names:
        edges = {f"{rng.choice(kinds)} {rng.choice(names.replace(name, ''))}" for _ in range(2)}
        files |= note(name, *sorted(edges), by=rng.choice(names) if rng.random() < 0.45 else None)
    conflicts = Counter(conflict[0] for conflict in state(write_files(tmp_path, files))[0])
    assert conflicts
    for check, count in conflicts.items():
        assert check_advice(tmp_path, files, check, rng.randrange(count))


@pytest.mark.parametrize(("folder", "has_root"), [(".", False), ("sub", True), ("..", True)])
def test_a_command_is_right_from_where_analyze_ran(make_vault, monkeypatch, folder, has_root):
    files = moved(note("a", by="b"), a="sub/a.md") | note("b", by="c") | C
    root = make_vault(files | {"kg2rdf.toml": ""})
    monkeypatch.chdir(root / folder)
    text = run("analyze", *(["--root", root.name] if folder == ".." else []))
    [[[step]]] = printed_options(text, "supersession_chains")
    assert ("--root" in step) == has_root
    follow(root, step)
    assert not state(root)[0]


def test_a_command_keeps_the_ontology_and_the_exclusions(make_vault, tmp_path):
    root = make_vault(note("a", "contradicts b") | B | {"old/b.md": B["b.md"]})
    (own := tmp_path / "own.yaml").write_text("version: 1\nedges:\n  contradicts: {}\n")
    text = run("analyze", "--root", str(root), "--ontology", str(own), "--exclude", "old/*")
    [step] = printed_options(text, "unresolved_contradicts")[0][1]
    assert shlex.split(step)[-4:] == ["--ontology", str(own), "--exclude", "old/*"]
    follow(root, step)
    assert "deprecated_by: claim:b" in (root / "a.md").read_text()


def test_every_front_end_gives_the_same_advice(make_vault):
    vault = Vault(root := make_vault(CASES["supersession_cycles"]["three and a tail"][0]))
    [item] = json.loads(run("analyze", "--root", str(root), "--json"))["conflicts"]["supersession_cycles"]
    as_text = [
        [s["command"] or f"In {s['path']}:{s['line']}, {s['edit']}." for s in option["steps"]]
        for option in item["advice"]
    ]
    assert printed_options(run("analyze", "--root", str(root)), "supersession_cycles") == [as_text]
    shown = {check["key"]: check for check in conflicts.shipped_results(vault)}
    assert shown["supersession_cycles"]["items"][0]["advice"] == item["advice"]
    tools = {tool.__name__: tool for tool in check_tools(vault, None, None)}
    assert tools["conflicts"]()["conflicts"]["supersession_cycles"][0]["advice"] == item["advice"]


def test_a_revived_notes_contradiction_is_named(make_vault):
    root = make_vault(note("a", by="b") | note("b", by="a") | note("c", "contradicts a"))
    [loop] = analysis.analyze(Vault(root)).conflicts.supersession_cycles
    assert [option.when for option in loop.advice] == [
        "If a stands, and can be true together with c",
        "If b stands",
    ]


def conditions(root, check):
    conflicts = getattr(analysis.analyze(Vault(root, cache=False)).conflicts, check)
    return [[option.when for option in item.advice] for item in conflicts]


def test_a_condition_names_the_notes_that_lose_their_ground(make_vault):
    root = make_vault(note("a", "contradicts b") | B | note("c", "builds_on b"))
    assert conditions(root, "unresolved_contradicts")[0][0] == "If b is wrong, and c stands without it"


def test_a_condition_names_the_note_whose_edge_goes(make_vault):
    root = make_vault(note("a", "derived_from b") | note("b", "derived_from c") | gone("c"))
    assert conditions(root, "rests_on_deprecated") == [["If b stands without c"]] * 2


def test_notes_of_one_name_are_told_apart(make_vault):
    files = moved(note("b", by="c") | C, b="old/x.md", c="new/x.md") | note("a", "builds_on old/x")
    assert conditions(make_vault(files), "rests_on_deprecated") == [
        ["If a now rests on new/x.md", "If a stands without old/x.md"]
    ]


def test_a_note_that_many_rest_on_is_deprecated_in_one_step(make_vault):
    files = note("a", "contradicts b") | B
    for n in range(60):
        files |= note(f"n{n}", "builds_on b")
    text = run("analyze", "--root", str(make_vault(files)))
    [step] = printed_options(text, "unresolved_contradicts")[0][0]
    assert step.startswith("kg2rdf deprecate b.md") and "lists the 60 edges that rest on it" in text


def own_check(make_vault, text):
    return make_vault(moved(A, a="-a.md") | B | {"kg2rdf.toml": 'checks = ["c.rq"]\n', "c.rq": text})


def test_an_own_check_has_its_example_and_keeps_a_variable_called_advice(make_vault):
    select = 'SELECT ?n ("mine" AS ?advice) { ?n kg:id "claim:a" FILTER NOT EXISTS { ?n rel:cites [] } }'
    root = own_check(make_vault, f"# @example link ?n cites b\n{select}")
    assert analysis.analyze(Vault(root)).conflicts.c[0].to_json()["advice"] == "mine"
    [[[step]]] = printed_options(run("analyze", "--root", str(root)), "c")
    follow(root, step)
    assert not state(root)[0]


@pytest.mark.parametrize(("name", "words"), [("magic", "takes one of"), ("cycle", "needs the variables")])
def test_a_settle_line_that_does_not_fit_is_named(make_vault, name, words):
    root = own_check(make_vault, f"# @settle {name}\nSELECT ?n {{ ?n kg:id ?id }}")
    with pytest.raises(Kg2rdfError, match=rf"c\.rq:1: @settle.*{words}"):
        analysis.analyze(Vault(root))


def test_the_edits_say_when_collapsing_cannot_help(make_vault):
    vault = Vault(make_vault(note("a", by="b") | gone("b") | C))
    result = editing.fix(vault, collapse_chains=True)
    assert not result.changed and "b.md ends a chain" in result.notices[0]
    [notice] = editing.deprecate(vault, "c", by="a").notices
    assert "leads to no live note" in notice and "--collapse-chains" not in notice
