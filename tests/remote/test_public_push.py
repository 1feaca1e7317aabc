"""`push --public`, against both stores."""

import json

import pytest

from kg2rdf import Kg2rdfError, Vault, remote
from tests.remote.conftest import SMALL
from tests.remote.relay import Reply, only_oxigraph
from tests.support import kg2rdf, typed_note, write_files

CHOICE = {
    "kg2rdf.toml": '[publish]\nmatch = {has = "kg"}\n',
    "Cog.md": typed_note("artifact:cog", ("part_of", "Mill", {"confidence": "high"}), ("part_of", "Loops")),
}


@pytest.fixture
def base(graph):
    return f"{graph}/"


def everything_about(server, base):
    """In any graph of the store."""
    return server.rows(f'SELECT * {{ GRAPH ?g {{ ?s ?p ?o FILTER STRSTARTS(STR(?s), "{base}") }} }}')


def test_the_command_pushes_the_publication_to_the_graph_of_the_base(server, root, base):
    write_files(root, CHOICE)
    done = kg2rdf("push", server.store, "--public", "--base", base, "--root", root, "--json")
    report = json.loads(done.stdout)
    lines = Vault(root, base=base).export("nt", public=True, infer=True, vocabulary=True).splitlines()
    assert (report["graph"], report["triples"]) == (base, len(lines))
    assert "Published 4 of 5 notes" in done.stderr
    assert (f"{base}artifact:engine", f"{base}terms#has_part", f"{base}artifact:cog") in server.triples(base)
    rows = everything_about(server, base)
    assert {row["g"] for row in rows} == {base}
    assert not [word for word in ("urn:kg2rdf", "Loops", ".md") if word in str(rows)]


def test_a_later_push_sends_the_changes_and_takes_back_what_is_now_withheld(server, root, base):
    vault = Vault(write_files(root, {"Cog.md": CHOICE["Cog.md"]}), base=base)
    remote.push(vault, server.store, public=True)
    assert remote.push(vault, server.store, public=True).sent == "nothing"
    assert "Loops" in str(everything_about(server, base))
    write_files(root, CHOICE)
    assert remote.push(vault, server.store, public=True).sent == "changes"
    assert "Loops" not in str(everything_about(server, base))


def test_a_private_push_is_replaced_only_when_asked_and_never_replaces_a_public_one(
    server, root, base, caplog
):
    vault = Vault(root, base=base)
    remote.push(vault, server.store, graph=base)
    with pytest.raises(Kg2rdfError, match="holds a push that was not public"):
        remote.push(vault, server.store, public=True)
    remote.push(vault, server.store, graph=base, public=True)
    assert "this one replaces it" in caplog.text
    with pytest.raises(Kg2rdfError, match="Add --public"):
        remote.push(vault, server.store, graph=base)
    assert "urn:kg2rdf" not in str(everything_about(server, base))


def test_anothers_graph_is_kept_and_ones_own_is_known_without_the_cache(server, root, base, tmp_path):
    remote.push(Vault(root, base=base), server.store, public=True)
    other = {
        "edge-ontology.yaml": SMALL["edge-ontology.yaml"],
        "A.md": typed_note("artifact:a", ("part_of", "B")),
    }
    with pytest.raises(Kg2rdfError, match="holds other things"):
        remote.push(Vault(write_files(tmp_path / "other", other), base=base), server.store, public=True)
    assert remote.push(Vault(root, base=base, cache=False), server.store, public=True).sent == "everything"


@only_oxigraph
def test_a_store_without_sparql_is_asked_for_its_graph(server, relay, root, base):
    relay.handle = lambda request: relay.forward(request) if "?graph=" in request.path else Reply(404)
    vault = Vault(root, base=base)
    for _ in range(2):
        assert remote.push(vault, relay.store, public=True).sent == "everything"
    server.update(
        f'DROP GRAPH <{base}> ; INSERT DATA {{ GRAPH <{base}> {{ <urn:x:s> <urn:x:p> "theirs" }} }}'
    )
    with pytest.raises(Kg2rdfError, match="holds other things"):
        remote.push(vault, relay.store, public=True)


@only_oxigraph
def test_without_a_base_the_graph_must_be_named(server, root):
    with pytest.raises(Kg2rdfError, match=r"--base.*--graph"):
        remote.push(Vault(root), server.store, public=True)
