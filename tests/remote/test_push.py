"""`push`, against both stores."""

import json
import os
from dataclasses import replace
from urllib.parse import urlencode

import pytest

from kg2rdf import Kg2rdfError, Vault, remote
from kg2rdf.remote import graphs
from tests.remote.relay import Reply, only_oxigraph, only_virtuoso
from tests.support import kg2rdf, typed_note, write_files

EVERYTHING = "SELECT * { ?s ?p ?o FILTER (!isBlank(?s) && !isBlank(?o)) }"


def held(vault):
    return set(vault.query(EVERYTHING).serialize("tsv").split("\n"))


def stored(vault, server, graph):
    return set(remote.query(vault, server.endpoint, EVERYTHING, graph=graph).serialize("tsv").split("\n"))


def staging(server):
    query = "SELECT DISTINCT ?g { GRAPH ?g { ?s <urn:kg2rdf:core#path> ?o } }"
    return {row["g"] for row in server.rows(query) if "staging" in row["g"]}


def edit(root):
    (root / "Loops.md").unlink()
    write_files(root, {"Gear.md": typed_note("artifact:gear", ("part_of", "Mill"))})


def test_the_command_publishes_the_vault_with_its_inferences(server, root, graph):
    done = kg2rdf("push", server.store, "--graph", graph, "--root", root, "--json")
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    assert (report["graph"], report["sent"]) == (graph, "everything")
    assert server.rows(f"SELECT (COUNT(*) AS ?n) {{ GRAPH <{graph}> {{ ?s ?p ?o }} }}") == [
        {"n": str(report["triples"])}
    ]
    note = "urn:kg2rdf:note:artifact:"
    inferred = (f"{note}engine", "urn:kg2rdf:edge#has_part", f"{note}carriage")
    assert inferred in server.triples(graph)
    assert stored(Vault(root), server, graph) == held(Vault(root))
    assert "up to date" in kg2rdf("push", server.store, "--graph", graph, "--root", root).stdout


def test_a_later_push_sends_only_what_changed(server, relay, root, graph):
    vault, left = Vault(root), staging(server)
    remote.push(vault, relay.store, graph=graph)
    before = held(vault)
    edit(root)
    relay.requests.clear()
    done = remote.push(vault, relay.store, graph=graph)
    after = held(vault)
    assert (done.sent, done.added, done.removed) == ("changes", len(after - before), len(before - after))
    assert len(relay.uploaded()) == len(before ^ after)
    assert stored(vault, server, graph) == after
    relay.requests.clear()
    assert remote.push(vault, relay.store, graph=graph).sent == "nothing"
    assert all(request.form("query") for request in relay.requests)
    assert staging(server) == left


def test_awkward_values_arrive_and_leave(server, make_vault, graph):
    values = ["é😀 'q' \\u0041 \" } ; DROP ALL", "a\nb\t_:c", 1, 1.5, True, "", "long " * 2000]
    note = typed_note("concept:a", **{f"k{n}": value for n, value in enumerate(values)})
    dated = "---\nday: 1815-12-10\nat: 2020-01-01T10:00:00Z\nsame: [1, true]\n---\n"
    root = make_vault({"Ä b;c.md": note, "Kept.md": "", "Dated.md": dated})
    vault = Vault(root)
    remote.push(vault, server.store, graph=graph)
    query = "SELECT ?value { ?note ?key ?value FILTER STRSTARTS(STR(?key), CONCAT(STR(field:), 'k')) } ORDER BY ?key"
    assert list(remote.query(vault, server.endpoint, query, graph=graph)) == list(vault.query(query))
    (root / "Ä b;c.md").unlink()
    (root / "Dated.md").unlink()
    assert remote.push(vault, server.store, graph=graph).sent == "changes"
    assert stored(vault, server, graph) == held(vault)


@pytest.mark.parametrize("meddling", ["same size", "dropped"])
def test_a_graph_changed_by_others_is_sent_whole(server, root, graph, meddling):
    vault = Vault(root)
    remote.push(vault, server.store, graph=graph)
    label = "<urn:kg2rdf:edge#part_of> <http://www.w3.org/2000/01/rdf-schema#label>"
    if meddling == "dropped":
        server.update(f"CLEAR GRAPH <{graph}>")
    else:
        server.update(f'DELETE DATA {{ GRAPH <{graph}> {{ {label} "part_of" }} }}')
        server.update(f'INSERT DATA {{ GRAPH <{graph}> {{ {label} "part_on" }} }}')
    assert remote.push(vault, server.store, graph=graph).sent == "everything"
    assert stored(vault, server, graph) == held(vault)


def test_blank_nodes_survive_batches_and_a_change_of_ontology(server, root, graph, monkeypatch):
    monkeypatch.setattr(graphs, "REQUEST_BYTES", 5_000)
    remote.push(Vault(root), server.store, graph=graph)
    inverses = remote.query(Vault(root), server.endpoint, "rules/inverse", graph=graph)
    assert sorted(map(str, inverses)) == sorted(map(str, Vault(root).query("rules/inverse")))
    write_files(root, {"axioms.ttl": "<urn:a> <urn:b> [] .", "kg2rdf.toml": 'axioms = ["axioms.ttl"]'})
    assert "blank nodes" in remote.push(Vault(root), server.store, graph=graph).reason


@only_oxigraph
def test_a_lost_or_damaged_record_costs_one_whole_push(server, root, graph, tmp_path):
    vault = Vault(root, cache_dir=tmp_path / "cache")
    remote.push(vault, server.store, graph=graph)
    (record,) = (path for path in tmp_path.glob("cache/*/pushed-*") if not path.suffix)
    record.write_bytes(record.read_bytes()[:-9])
    assert "no record" in remote.push(vault, server.store, graph=graph).reason
    assert remote.push(vault, server.store, graph=graph).sent == "nothing"
    assert remote.push(Vault(root, cache=False), server.store, graph=graph).sent == "everything"


def _refuse_upload(relay, request):
    return Reply(507, b"full") if request.is_upload else relay.forward(request)


def _break_upload(relay, request):
    return relay.forward(replace(request, body=request.body + b"<broken") if request.is_upload else request)


def _shorten_upload(relay, request):
    return relay.forward(
        replace(request, body=request.body.partition(b"\n")[2]) if request.is_upload else request
    )


def _hang_up_on_upload(relay, request):
    reply = relay.forward(request)
    return None if request.is_upload else reply


def _refuse_update(relay, request):
    return Reply(403) if request.form("update") else relay.forward(request)


def _half_do_update(relay, request):
    """As a store without transactions would."""
    update = request.form("update")
    if "example.org" not in update.rpartition("TO ")[2] or hasattr(relay, "struck"):
        return relay.forward(request)
    relay.struck = True
    half = f"CLEAR GRAPH {update.split()[-1]}" if update.startswith("COPY") else update.partition(" ;\n")[0]
    relay.forward(replace(request, body=urlencode({"update": half}).encode()))
    return Reply(500, b"out of disk")


@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize(
    "fault",
    [_refuse_upload, _break_upload, _shorten_upload, _hang_up_on_upload, _refuse_update, _half_do_update],
)
def test_a_failed_push_leaves_the_earlier_graph_whole(server, relay, root, graph, fault, whole):
    vault, left = Vault(root, cache=not whole), staging(server)
    remote.push(vault, relay.store, graph=graph)
    earlier = server.triples(graph)
    edit(root)
    relay.handle = lambda request: fault(relay, request)
    with pytest.raises(Kg2rdfError, match="is as it was"):
        remote.push(vault, relay.store, graph=graph)
    assert server.triples(graph) == earlier
    assert staging(server) == left
    relay.handle = relay.forward
    assert remote.push(vault, relay.store, graph=graph).sent == ("everything" if whole else "changes")
    assert stored(vault, server, graph) == held(vault)


def test_an_unanswered_update_is_settled_by_the_next_push(server, relay, root, graph):
    vault, left = Vault(root), staging(server)
    remote.push(vault, relay.store, graph=graph)
    edit(root)
    relay.handle = lambda request: [relay.forward(request), None][bool(request.form("update"))]
    with pytest.raises(Kg2rdfError, match="not known whether"):
        remote.push(vault, relay.store, graph=graph)
    relay.handle = relay.forward
    remote.push(vault, relay.store, graph=graph)
    assert stored(vault, server, graph) == held(vault)
    assert staging(server) == left


def test_vaults_share_a_store_and_none_replaces_another_unasked(server, root, make_vault, graph):
    first = remote.push(Vault(root), server.store)
    earlier = server.triples(first.graph)
    namesake = Vault(make_vault({"Other.md": "[[Ada Lovelace]]"}, f"elsewhere/{root.name}"))
    with pytest.raises(Kg2rdfError, match="other notes than this vault's"):
        remote.push(namesake, server.store)
    remote.push(namesake, server.store, graph=graph)
    assert server.triples(first.graph) == earlier
    assert stored(namesake, server, graph) == held(namesake)
    assert remote.push(Vault(root, cache=False), server.store).sent == "everything"


@only_oxigraph
def test_a_folder_without_notes_does_not_empty_the_graph(server, root, make_vault, graph):
    remote.push(Vault(root), server.store, graph=graph)
    with pytest.raises(Kg2rdfError, match="no notes"):
        remote.push(Vault(make_vault({})), server.store, graph=graph)
    assert stored(Vault(root), server, graph) == held(Vault(root))


@only_oxigraph
def test_a_store_without_sparql_gets_whole_graphs(server, relay, root, graph):
    def only_graphs(request):
        return relay.forward(request) if "?graph=" in request.path else Reply(404)

    def spoil_once(request):
        if request.method != "PUT" or "example.org" not in request.path:
            return only_graphs(request)
        relay.handle = only_graphs
        relay.forward(replace(request, body=request.body.partition(b"\n")[0]))
        return Reply(500)

    vault, relay.handle = Vault(root), only_graphs
    assert "no SPARQL endpoint" in remote.push(vault, relay.store, graph=graph).reason
    earlier = held(vault)
    edit(root)
    relay.handle = spoil_once
    with pytest.raises(Kg2rdfError, match="is as it was"):
        remote.push(vault, relay.store, graph=graph)
    assert stored(vault, server, graph) == earlier
    elsewhere = {"query_url": server.endpoint, "update_url": server.origin + server.update_path}
    assert remote.push(vault, relay.store, graph=graph, **elsewhere).reason.startswith("the cache")
    assert stored(vault, server, graph) == held(vault)


def test_the_query_endpoint_is_not_taken_for_the_graph_store(server, root, graph):
    with pytest.raises(Kg2rdfError, match="Graph Store Protocol address"):
        remote.push(Vault(root), server.endpoint, graph=graph, timeout=20)


@only_virtuoso
@pytest.mark.parametrize(
    ("user", "advice"), [("", "Set KG2RDF_STORE_USER"), ("dba", "Check KG2RDF_STORE_USER")]
)
def test_missing_or_wrong_credentials_are_named_and_not_shown(server, root, graph, user, advice):
    password = os.urandom(8).hex()
    env = {"KG2RDF_STORE_USER": user, "KG2RDF_STORE_PASSWORD": password}
    done = kg2rdf("push", server.store, "--graph", graph, "--root", root, env=env)
    assert done.returncode == 2
    assert advice in done.stderr
    assert password not in done.stdout + done.stderr


def test_a_changed_rule_changes_what_the_store_holds(server, root, graph):
    rule = "CONSTRUCT {{ ?note a <urn:x:{}> }} {{ ?note a kg:Note }}".format
    for name in ("Old", "New"):
        write_files(root, {"kg2rdf.toml": 'rules = ["r.rq"]', "r.rq": rule(name)})
        assert kg2rdf("push", server.store, "--graph", graph, "--root", root).returncode == 0
    found = stored(vault := Vault(root), server, graph)
    assert found == held(vault)
    assert any("<urn:x:New>" in row for row in found)
