"""`query --endpoint`, against both stores."""

import json
from collections import Counter
from dataclasses import replace

import pytest

from kg2rdf import Kg2rdfError, Vault, remote
from kg2rdf.core.store.named import named_query, query_names
from tests.remote import servers
from tests.remote.relay import Reply, only_oxigraph, only_virtuoso
from tests.remote.troubled import NOTES
from tests.support import EXAMPLE, copy_vault, kg2rdf, write_files

GRAPH = "https://example.org/troubled"
OF_CONTENTS = ("open-tasks", "overdue-tasks", "unused-attachments")
FOR_THE_REASONER = ("rules/entail-", "rules/owl/", "rules/inconsistent/", "rules/narrower-restriction")
APART = ("paper/", "recent-notes", *OF_CONTENTS, *FOR_THE_REASONER)
NAMES = [name for name in query_names() if not name.startswith(APART)]
ARGUMENTS = {"note": "Ada Lovelace", "edge": "has-part-of", "date": "1843-01-01"}
PAIR = {"a": "Ada Lovelace", "b": "Charles Babbage"}
REQUIRED = {
    "graph/common": PAIR,
    "graph/path": PAIR,
    "graph/strength": {"a": "Ada Lovelace"},
    "graph/traverse": {"note": "Ada Lovelace"},
}


@pytest.fixture(scope="session")
def _troubled(tmp_path_factory):
    root = write_files(copy_vault(EXAMPLE, tmp_path_factory.mktemp("remote") / "troubled"), NOTES)
    return Vault(root, cache=False), set()


@pytest.fixture
def vault(_troubled, server, make_vault):
    """Pushed to GRAPH, beside another vault whose notes have the same IRIs."""
    troubled, pushed = _troubled
    if server.name not in pushed:
        remote.push(troubled, server.store, graph=GRAPH)
        other = make_vault({"Early computing.md": "[[Other]]", "Other.md": "[[Nowhere]]"})
        remote.push(Vault(other), server.store, graph=GRAPH + "2")
        pushed.add(server.name)
    return troubled


def lines(result):
    return result.serialize("tsv").split("\n")


@pytest.mark.parametrize("name", NAMES)
def test_a_named_query_answers_as_it_does_locally(server, vault, name):
    found = named_query(name)
    each = [{item.name: ARGUMENTS[item.kind]} for item in found.parameters if item.kind in ARGUMENTS]
    each = [one for one in each if not one.keys() & REQUIRED.get(name, {}).keys()]
    required = REQUIRED.get(name, {})
    for parameters in [required, *(required | one for one in each)]:
        here, there = (
            vault.query(name, parameters),
            remote.query(vault, server.endpoint, name, parameters, graph=GRAPH),
        )
        assert here or parameters != required, "The test's vault needs something for this query to find."
        if "ORDER BY" in found.text:
            assert lines(there) == lines(here)
        assert Counter(lines(there)) == Counter(lines(here))
        assert Counter(map(str, there.titled())) == Counter(map(str, here.titled()))


def test_the_queries_on_contents_answer_as_they_do_locally(server, make_vault, caplog):
    tasks = "- [ ] a 📅 2001-01-03\n- [ ] b [due:: [[2001-01-02]]]\n- [/] c [due:: [[2001-01-01]]]\n"
    tasks += "- [ ] d\n- [x] e 📅 2001-01-01\n- [ ] f 📅 2999-01-01\n![[used.png]]"
    files = {"t.md": tasks, "2001-01-02.md": "", "used.png": "", "unused.png": ""}
    vault, graph = Vault(make_vault(files), cache=False), GRAPH + "-contents"
    remote.push(vault, server.store, graph=graph, contents=True)
    for name, number in zip(OF_CONTENTS, (5, 3, 1), strict=True):
        there = remote.query(vault, server.endpoint, name, graph=graph)
        assert len(there) == number and lines(there) == lines(vault.query(name))
    assert not remote.query(vault, server.endpoint, "recent-notes", graph=graph)
    assert "No push has kg:modified" in caplog.text


def test_a_named_query_goes_by_the_vaults_settings(server, make_vault):
    files = {"kg2rdf.toml": '[graph]\nunlisted_folders = ["inbox"]\n', "inbox/x.md": "", "self/z.md": ""}
    remote.push(vault := Vault(make_vault(files), cache=False), server.store, graph=GRAPH + "3")
    found = remote.query(vault, server.endpoint, "graph/orphans", graph=GRAPH + "3")
    assert [row["path"] for row in found] == ["self/z.md"]


@pytest.mark.parametrize(
    "query",
    [
        "ASK { note:artifact:analytical-engine rel:has_part ?part }",
        "ASK { ?x rel:has_part ?x }",
        "CONSTRUCT { ?a rel:part_of ?b ; kg:n true } { ?a rel:part_of ?b }",
        "SELECT ?a (?line > 9 AS ?late) { ?a kg:line ?line } ORDER BY ?a ?line LIMIT 20",
        "SELECT (COUNT(*) AS ?n) { ?s ?p ?o }",
    ],
)
def test_so_does_a_users_own(server, vault, query):
    assert lines(remote.query(vault, server.endpoint, query, graph=GRAPH)) == lines(vault.query(query))


def test_the_command_needs_no_notes(server, vault, tmp_path):
    arguments = ["query", "edges", "-p", "note=ada lovelace"]
    there = kg2rdf(*arguments, "--endpoint", server.endpoint, "--graph", GRAPH, cwd=tmp_path)
    assert there.stdout == kg2rdf(*arguments, "--root", vault.root).stdout
    assert "Lord Byron" in there.stdout


def test_without_a_graph_a_vault_sees_its_own(server, vault, root):
    with pytest.raises(Kg2rdfError, match="several vaults"):
        remote.query(Vault(root), server.endpoint, "backlinks")
    remote.push(Vault(root), server.store)
    assert lines(remote.query(Vault(root), server.endpoint, "backlinks")) == lines(
        Vault(root).query("backlinks")
    )


def test_one_query_can_span_vaults(server, vault):
    both = [GRAPH, GRAPH + "2"]
    by_graph = "SELECT ?g { GRAPH ?g { ?note kg:path 'Early computing.md' } } ORDER BY ?g"
    assert [row["g"] for row in remote.query(vault, server.endpoint, by_graph, graph=both)] == both
    assert set(both) <= {row["g"] for row in remote.query(vault, server.endpoint, by_graph)}
    union = "ASK { ?a kg:path 'Other.md' . ?b kg:path 'places/London.md' }"
    assert remote.query(vault, server.endpoint, union, graph=both)
    assert not remote.query(vault, server.endpoint, union, graph=GRAPH)
    assert remote.query(vault, server.endpoint, f"ASK FROM <{GRAPH}2> {{ ?a kg:path 'Other.md' }}")


@only_oxigraph
def test_an_empty_store_is_an_error_and_a_single_vault_is_found(server, root, tmp_path):
    with servers.oxigraph(tmp_path) as fresh:
        with pytest.raises(Kg2rdfError, match="holds no vault"):
            remote.query(Vault(root), fresh.endpoint, "edges")
        remote.push(Vault(root), fresh.store, graph=GRAPH)
        assert lines(remote.query(Vault(root), fresh.endpoint, "edges")) == lines(Vault(root).query("edges"))


@pytest.mark.parametrize(
    ("query", "options", "message"),
    [
        ("edges", {"graph": "urn:nothing"}, "has no graph <urn:nothing>"),
        ("edges", {"graph": "no iri"}, "not an IRI"),
        ("edges", {"parameters": {"note": "Ada Lovelice"}}, "Ada Lovelace"),
        ("edges", {"parameters": {"edge": "prt_of"}}, "part_of"),
        ("SELECT * { ?s ?p }", {}, "does not parse"),
        ("DROP ALL", {}, "Updates are refused"),
        ("SELECT * { ?s ?p ?o } ; DROP ALL", {}, "does not parse"),
        ("SELECT * { SERVICE ?elsewhere { ?s ?p ?o } }", {}, "allow-service"),
        ("ASK { GRAPH <urn:kg2rdf:graph:asserted> { ?s ?p ?o } }", {}, "is one graph"),
        ("ASK FROM <urn:x> { ?s ?p ?o }", {}, "FROM"),
    ],
)
def test_mistakes_are_explained(server, vault, query, options, message):
    with pytest.raises(Kg2rdfError, match=message):
        remote.query(vault, server.endpoint, query, **{"graph": GRAPH, **options})


@pytest.mark.parametrize("flags", [["--no-infer"], ["--as-of", "1843-01-01"]])
@only_oxigraph
def test_options_that_a_store_cannot_honour_are_refused(server, flags):
    done = kg2rdf("query", "edges", "--endpoint", server.endpoint, *flags, "--root", EXAMPLE)
    assert (done.returncode, flags[0] in done.stderr) == (2, True)


@only_virtuoso
def test_a_path_that_virtuoso_refuses_is_explained(server, vault):
    with pytest.raises(Kg2rdfError, match="one end of a path"):
        remote.query(vault, server.endpoint, "SELECT * { ?a rel:part_of+ ?b }", graph=GRAPH)


@only_virtuoso
@pytest.mark.parametrize("head", ["SELECT *", "CONSTRUCT { ?a ?b ?d }"])
def test_virtuosos_row_limit_is_an_error(server, vault, head):
    with pytest.raises(Kg2rdfError, match=r"cuts its answers off at 10,00[01]"):
        remote.query(vault, server.endpoint, head + " { ?a ?b ?c . ?d a kg:Note }", graph=GRAPH)


def _capped(reply):
    document = json.loads(reply.body)
    del document.get("results", {}).get("bindings", [])[40:]
    return replace(reply, body=json.dumps(document).encode())


@only_oxigraph
def test_a_silent_row_limit_is_found_out_and_inputs_are_paged_past_it(relay, vault):
    relay.handle = lambda request: _capped(relay.forward(request))
    with pytest.raises(Kg2rdfError, match="off at 40 rows"):
        remote.query(vault, relay.endpoint, "edges", graph=GRAPH)
    assert len(remote.query(vault, relay.endpoint, "SELECT ?p { ?s ?p ?o } LIMIT 40", graph=GRAPH)) == 40
    assert lines(remote.query(vault, relay.endpoint, "graph/bridges", graph=GRAPH)) == lines(
        vault.query("graph/bridges")
    )
    parameters = {"note": "Ada Lovelace"}
    there = remote.query(vault, relay.endpoint, "edges", parameters, graph=GRAPH)
    assert lines(there) == lines(vault.query("edges", parameters))


@only_oxigraph
@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda reply: replace(reply, body=reply.body[:-40]), "cut off"),
        (lambda reply: replace(reply, headers=reply.headers | {"Content-Length": 10**6}), "cut off"),
        (lambda reply: replace(reply, headers=reply.headers | {"X-SQL-State": "S1TAT"}), "before the answer"),
        (
            lambda reply: Reply(200, b"<html>Sign in</html>", {"Content-Type": "text/html"}),
            "not a SPARQL answer",
        ),
        (lambda reply: Reply(200, b"[]"), "not a SPARQL answer"),
        (lambda reply: Reply(503, b"<html><b>busy</b></html>"), "503 Service Unavailable: busy"),
        (lambda reply: None, "cut off"),
    ],
)
@pytest.mark.parametrize("head", ["SELECT *", "CONSTRUCT WHERE"])
def test_a_spoilt_reply_is_never_an_answer(relay, vault, spoil, message, head):
    def handle(request):
        reply = relay.forward(request)
        return spoil(reply) if "linksTo" in request.form("query") else reply

    relay.handle = handle
    with pytest.raises(Kg2rdfError, match=message):
        remote.query(vault, relay.endpoint, head + " { ?a kg:linksTo ?b }", graph=GRAPH)


@only_oxigraph
@pytest.mark.parametrize("name", NAMES)
def test_a_named_query_that_the_store_refuses_runs_on_its_triples(relay, vault, name):
    header, parameters = named_query(name).text.partition("\n")[0], REQUIRED.get(name)
    relay.handle = lambda request: Reply(500) if header in request.form("query") else relay.forward(request)
    assert Counter(lines(remote.query(vault, relay.endpoint, name, parameters, graph=GRAPH))) == Counter(
        lines(vault.query(name, parameters))
    )


def test_hints_and_today_are_as_they_are_locally(server, vault):
    for where in ("?n field:bron ?day", '?n rel:part_of "Analytical Engine"', "?n a type:person"):
        query = f"SELECT * {{ {where} }}"
        assert (
            remote.query(vault, server.endpoint, query, graph=GRAPH).hints == vault.query(query).hints != []
        )
    assert remote.query(vault, server.endpoint, "ASK { ?n field:born ?d FILTER (?d < ?today) }", graph=GRAPH)
