"""The server with outside data and a vault's own prefixes."""

import json
import time

from kg2rdf import Vault, remote
from kg2rdf.server.backend import FRESH_SECONDS
from tests.server.support import serving
from tests.support import typed_note

QUERY = "SELECT ?whole { ex:mill rel:part_of ?whole }"
FILES = {
    "kg2rdf.toml": 'context = "context.jsonld"\ndata = ["../museum.nt"]',
    "context.jsonld": json.dumps({"@context": {"ex": "http://example.org/", "id": "@id"}}),
    "Mill.md": typed_note("concept:mill", ("part_of", "Engine"), id="ex:mill"),
    "Engine.md": typed_note("concept:engine", id="ex:engine"),
}


def test_a_file_outside_the_vault_is_joined_and_followed(make_vault):
    root = make_vault(FILES)

    def put_engine_in(place):
        triple = f"<http://example.org/engine> <urn:kg2rdf:edge#part_of> <http://example.org/{place}> ."
        (root.parent / "museum.nt").write_text(triple)

    def wholes(**parameters):
        answer = served.http.get("/sparql", params={"query": QUERY, **parameters}).json()
        return sorted(row["whole"]["value"].rpartition("/")[2] for row in answer["results"]["bindings"])

    put_engine_in("museum")
    with serving(root) as served:
        assert wholes() == ["engine", "museum"]
        assert wholes(**{"default-graph-uri": "urn:kg2rdf:graph:asserted"}) == ["engine"]
        put_engine_in("garden")
        time.sleep(FRESH_SECONDS)
        assert wholes() == ["engine", "garden"]
        there = remote.query(Vault(root), str(served.http.base_url.join("/sparql")), QUERY)
        assert sorted(row["whole"] for row in there.titled()) == ["Engine", "ex:garden"]
