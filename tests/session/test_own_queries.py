"""`rules` and `checks` in kg2rdf.toml: the files that they name, and their names as queries."""

import json

import pytest

from kg2rdf import Kg2rdfError, Vault, analysis
from kg2rdf.base.settings import load_settings
from kg2rdf.core.store.named import named_query
from kg2rdf.editing import render
from kg2rdf.session.watch import changes
from kg2rdf.setup import doctor
from tests.analysis.test_own_checks import FAMILY, GRANDPARENTS
from tests.support import kg2rdf, write_files

RULE = "# Elders influence.\nCONSTRUCT { ?a rel:influenced ?c } WHERE { ?a rel:parent_of/rel:parent_of ?c }\n"
FILES = FAMILY | {
    "kg2rdf.toml": 'rules = ["rules/*.rq"]\nchecks = ["checks/*.rq"]\n',
    "rules/grand.rq": RULE,
    "checks/grand parents.rq": GRANDPARENTS,
}
TREE = (
    "r/b.rq",
    "r/a.rq",
    "r/.#a.rq",
    "r/notes.txt",
    "r/in.rq/c.rq",
    "r/.old/d.rq",
    "[x]/e [1].rq",
    "x/e 1.rq",
)


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (["r/*.rq"], ["r/a.rq", "r/b.rq"]),
        (["r/b.rq", "r\\*.rq"], ["r/b.rq", "r/a.rq"]),
        (["./r/"], ["r/a.rq", "r/b.rq", "r/in.rq/c.rq"]),
        (["r/**"], ["r/a.rq", "r/b.rq", "r/in.rq/c.rq"]),
        (["**/[cd].rq"], ["r/in.rq/c.rq"]),
        (["r/.old/*.rq"], ["r/.old/d.rq"]),
        (["[x]/e [1].rq"], ["[x]/e [1].rq"]),
        (["[x]/*.rq"], ["[x]/e [1].rq"]),
        (["[x]"], ["[x]/e [1].rq"]),
        (["../v [1]/*/a.rq"], ["r/a.rq"]),
        (["", "none/*.rq"], []),
    ],
)
def test_the_files_that_an_entry_names(make_vault, written, expected):
    root = make_vault(dict.fromkeys(TREE, "") | {"kg2rdf.toml": f"rules = {json.dumps(written)}"}, "v [1]")
    (root / "r/loop").symlink_to(root / "r")
    assert load_settings(root).rules == tuple(root / name for name in expected)


@pytest.mark.parametrize(("key", "run"), [("rules", Vault.validate), ("checks", analysis.analyze)])
def test_a_missing_file_is_an_error_at_its_line_and_an_empty_pattern_a_notice(make_vault, caplog, key, run):
    config = f'links = false\n{key} = [\n  "none/*.rq",\n  "rules/grnd.rq",\n]'
    vault = Vault(root := make_vault(FILES | {"kg2rdf.toml": config}))
    with pytest.raises(
        Kg2rdfError, match=r'toml:4: "rules/grnd.rq".* does not exist. Did you mean "grand.rq"'
    ):
        run(vault)
    assert "toml:4" in doctor(root).checks[0].message and not doctor(root).ok
    (root / "kg2rdf.toml").write_text(config.replace('"rules/grnd.rq",', ""))
    caplog.clear()
    run(Vault(root))
    assert caplog.messages == [
        f'kg2rdf.toml:3: "none/*.rq", under `{key}`, gives no query file. Paths start at the root.'
    ]


def test_both_kinds_are_named_queries(make_vault):
    vault = Vault(root := make_vault(FILES))
    for name in ("grand-parents", "grand_parents", "checks/grand parents.rq"):
        assert {row["note"] for row in vault.query(name).titled()} == {"Ada"}
    assert len(vault.query("grand")) == len(vault.query("rules/grand")) == 2
    assert kg2rdf("query", "grand", "--show", "--root", root).stdout == RULE
    listed = json.loads(kg2rdf("query", "--list", "--json", cwd=root).stdout)
    assert [(query["name"], query["summary"]) for query in listed[-2:]] == [
        ("grand", "Elders influence."),
        ("grand-parents", "Somebody is a grandparent."),
    ]
    with pytest.raises(Kg2rdfError, match='Did you mean "grand"'):
        vault.query("grnd")


def test_a_shipped_name_keeps_its_meaning(make_vault):
    own = {"checks/edges.rq": GRANDPARENTS, "rules/inverse.rq": RULE, "checks/inverse.rq": GRANDPARENTS}
    root = make_vault(FILES | own)
    listed = {q["name"]: q["text"] for q in json.loads(kg2rdf("query", "--list", "--json", cwd=root).stdout)}
    assert listed["edges"] == named_query("edges").text
    assert listed["checks/edges"] == listed["checks/inverse"] == GRANDPARENTS
    assert listed["own/rules/inverse"] == RULE != listed["rules/inverse"]
    assert len(Vault(root).query("own/rules/inverse")) == 2
    assert Vault(root).query("edges").variables != Vault(root).query("checks/edges").variables


@pytest.mark.parametrize(
    ("name", "words"), [("checks/bad.rq", "not listed"), ("kg2rdf.toml", "only the shipped")]
)
def test_a_faulty_file_does_not_take_the_list_away(make_vault, name, words):
    root = make_vault(FILES | {name: "?"})
    done = kg2rdf("query", "--list", cwd=root)
    assert done.returncode == 0 and "missing-notes" in done.stdout and words in done.stderr
    assert kg2rdf("query", "edges", "--show", cwd=root).returncode == 0


def test_a_block_may_hold_a_name(make_vault):
    children = "SELECT ?child { ?this rel:parent_of ?child }"
    block = "```sparql render\n{}\n```\n".format
    files = {
        "checks/children.rq": children,
        "Bob.md": FAMILY["Bob.md"] + block("children") + block("missing-notes"),
    }
    render(Vault(root := make_vault(FILES | files)))
    assert "\n\n- [[Cy]]\n- [[Di]]\n\n" in (text := (root / "Bob.md").read_text()) and "No results." in text
    (root / "checks/children.rq").write_text("\n\n" + children[:-1])
    [skipped] = render(Vault(root)).skipped
    assert "children.rq:3: The query does not parse" in skipped.reason
    assert text.split("\n")[skipped.line - 1] == "children"


def test_a_watcher_follows_rules_in_a_folder_that_it_does_not_watch(make_vault):
    vault = Vault(root := make_vault(FAMILY | {"kg2rdf.toml": 'rules = [".rules/*.rq"]'}))
    steps = [lambda: write_files(root, {".rules/grand.rq": RULE}), (root / ".rules/grand.rq").unlink]
    seen = []
    for paths, _ in zip(changes(vault.session.settings()), range(20), strict=False):
        vault.session.refresh(paths)
        if seen[-1:] != [number := len(vault.session.settings().rules)]:
            seen.append(number)
            if not steps:
                break
            steps.pop(0)()
    assert seen == [0, 1, 0]


def test_a_query_that_names_tasks_through_base_sees_them(make_vault):
    vault = Vault(make_vault({"a.md": "- [ ] Write"}))
    for query in ("ASK { ?t a <#Task> }", "PREFIX k: <#> ASK { ?t a k:Task }"):
        assert vault.query(f"BASE <urn:kg2rdf:core> {query}")
