"""The query editor's data: it refuses what `kg2rdf query` refuses, and otherwise gives the same rows."""

import random

import pytest

from kg2rdf.core.store.named import describe, unread_parameters
from tests.server.support import serving
from tests.support import EXAMPLE, kg2rdf

HEADER = "# Parts.\n# @param whole (note) The whole.\n"
PARTS = "SELECT ?part { ?part rel:part_of ?whole } ORDER BY ?part"
BORN = "# @param day (date)\nSELECT ?note { ?note field:born ?born FILTER (?born < ?day) } ORDER BY ?note"
TAGGED = "SELECT ?note { ?note kg:tag ?tag } ORDER BY ?note"
ACCEPTED = [
    ("edges", {"as-of": "1840-01-01"}),
    ("edges", {"as-of": "18400101", "no-infer": "1"}),
    ("edges", {"no-infer": "0", "p.note": "[[Ada Lovelace]]", "p.edge": "rel:child_of"}),
    ("graph/traverse", {"p.note": "Lord Byron", "p.hops": "1"}),
    ("opposing-polarity", {"p.cause_threshold": "0.1"}),
    (f"\ufeff\n  \nPREFIX x: <urn:x:>\n{HEADER}{PARTS}", {"p.whole": "Analytical Engine"}),
    (BORN, {"p.day": "1800-01-01"}),
    (TAGGED, {"p.tag": "computing"}),
]
REFUSED = [
    ("edges", {"as-of": "1840"}),
    ("edges", {"as-of": "1843-02-30"}),
    ("edges", {"p.nte": "Ada Lovelace"}),
    ("edges", {"p.note": "Nobody at all"}),
    ("edges", {"p.edge": "zzzz"}),
    ("graph/path", {"p.a": "Ada Lovelace"}),
    ("graph/traverse", {"p.note": "Lord Byron", "p.hops": "two"}),
    ("graph/traverse", {"p.note": "Lord Byron", "p.hops": "1.5"}),
    ("opposing_polarity", {"p.cause_threshold": "2"}),
    (BORN, {"p.day": "1800"}),
    (TAGGED, {"p.tags": "computing"}),
    ('ASK { FILTER REGEX("a", "a(?=b)") }', {}),
    (" ", {}),
]


def on_the_command_line(query, choices):
    flags = [f"--param={key[2:]}={value}" for key, value in choices.items() if key.startswith("p.")]
    flags += [f"--as-of={choices['as-of']}"] if "as-of" in choices else []
    flags += ["--no-infer"] * (choices.get("no-infer") == "1")
    return kg2rdf("query", "-", "--root", EXAMPLE, "--no-cache", "--format", "csv", *flags, input=query)


@pytest.mark.parametrize(("query", "choices"), ACCEPTED)
def test_the_same_rows_as_the_command_line(example, query, choices):
    rows = on_the_command_line(query, choices).stdout.splitlines()
    assert len(rows) > 1
    assert example.http.post("/_/query-download", params=choices, content=query).json().splitlines() == rows
    assert example.http.post("/_/query", params=choices, content=query).json()["count"] == len(rows) - 1


@pytest.mark.parametrize(("query", "choices"), REFUSED)
def test_the_same_refusals_without_the_command_lines_remedies(example, query, choices):
    assert on_the_command_line(query, choices).returncode == 2
    response = example.http.post("/_/query", params=choices, content=query)
    assert response.status_code == 400
    assert "--" not in response.text
    assert "`kg2rdf" not in response.text


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ("noinfer=1", 'Did you mean "no-infer"?'),
        ("note=Ada", 'write "p.note"'),
        ("p.note=Ada&p.note=Byron", "more than once"),
        ("as-of=&as-of=1840-01-01", "more than once"),
    ],
)
def test_an_address_is_understood_whole(example, choices, message):
    response = example.http.post(f"/_/query?{choices}", content="edges")
    assert (response.status_code, message in response.text) == (400, True)


def test_every_named_query_runs_with_just_the_fields_that_it_needs(example):
    notes = ("Ada Lovelace", "Charles Babbage")
    for name in (query["name"] for query in example.data("catalogue")["queries"]):
        fields = example.http.post("/_/query-fields", content=name).json()
        assert "--" not in str(fields), name
        needed = dict(zip((f"p.{f['name']}" for f in fields["fields"] if f["required"]), notes, strict=False))
        assert example.http.post("/_/query", params=needed, content=name).status_code == 200, name
        for key in needed:
            without = example.http.post("/_/query", params=needed | {key: ""}, content=name)
            assert without.status_code == 400 or not without.json()["count"], (name, key)


def test_an_answer_has_the_command_lines_notices(make_vault):
    axiom = "<urn:x:p> <http://www.w3.org/2000/01/rdf-schema#domain> <urn:x:C> ."
    root = make_vault({"kg2rdf.toml": 'data = ["d.ttl"]', "d.ttl": axiom, "A.md": ""})
    query = "# @param unused (text)\nSELECT * { GRAPH <urn:x:g> { ?s ?p ?o } }"
    printed = kg2rdf("query", query, "--root", root, "--param", "unused=1").stderr
    with serving(root) as served:
        for _ in range(2):
            hints = served.http.post("/_/query?p.unused=1", content=query).json()["hints"]
            for words in ("never uses ?unused", "no graph <urn:x:g>", "rdfs:domain"):
                assert (words in printed, words in str(hints)) == (True, True), words
            assert "--" not in str(hints)


def test_what_stands_around_a_header_does_not_hide_it():
    chance = random.Random(1)
    others = ["", "  ", "# A remark.", "PREFIX select: <urn:x#>", "BASE <urn:x:>", "prefix\ny:\n<urn:y:>"]
    for _ in range(200):
        lines = [
            *chance.choices(others, k=chance.randrange(4)),
            chance.choice(["", "\t"]) + "# @param a (note)",
        ]
        chance.shuffle(lines)
        text = "\n".join([*lines, "SELECT * {", "# @param b (date)", "?a ?b ?c }"])
        assert [(item.name, item.kind) for item in describe("", text).parameters] == [("a", "note")], text
        assert ["above SELECT" in notice for notice in unread_parameters(text)] == [True], text


def test_a_param_below_a_prefix_leaves_other_variables_open_to_scripts(make_vault):
    query = "PREFIX a: <urn:a>\n# @param t (text)\nSELECT ?t ?u {}"
    done = kg2rdf("query", query, "--param", "t=a", "--param", "u=b", "--format", "csv", cwd=make_vault({}))
    assert done.stdout.split() == ["t,u", "a,b"]


def test_each_completion_parses_and_means_what_it_shows(make_vault):
    chance = random.Random(2)
    words = ["".join(chance.choices("aé東कि %'(.;&-", k=5)).join("xy") for _ in range(20)]
    notes = {f"{word} {n}.md": f'---\n"{word}": 1\n---\n' for n, word in enumerate(words)}
    notes |= {f"id {n}.md": f'---\nkg: {{id: "a:{word}"}}\n---\n' for n, word in enumerate(words)}
    with serving(make_vault(notes)) as served:
        offers = served.data("completions", opener="note:", typed="")["offers"]
        assert len(offers) == len(notes)
        for offer in offers:
            assert served.values(f"SELECT * {{ {offer['text']} rdfs:label ?title }}") == [offer["label"]]
        for word in words:
            offer = served.data("completions", opener="field:", typed=word)["offers"][0]
            assert served.values(f"SELECT ?value {{ ?note {offer['text']} ?value }}") == ["1"]
