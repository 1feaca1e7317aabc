"""A paper's graph meets its shapes, and `query` gives each heuristic's answer."""

import json

from kg2rdf.base.files import shipped
from kg2rdf.base.terms import ASSERTED
from kg2rdf.core.shacl.validator import ShapesGraph, validate_dataset
from kg2rdf.core.store.rdffile import read_rdf
from kg2rdf.paper.mapping import PAPER, paper_dataset
from tests.paper.books import FOLIO, write_folio
from tests.support import kg2rdf


def violations(dataset):
    shapes = ShapesGraph(read_rdf(shipped("shapes", "paper", "structure.ttl"), "shapes"))
    return len(validate_dataset(dataset, shapes))


def test_shapes_pass_a_sound_paper_and_catch_faults(tmp_path, engine):
    dataset = paper_dataset(write_folio(tmp_path, [[["a", "b"]]], {"b": ["a"]}), engine=engine)
    assert violations(dataset) == 0
    dataset.load(f'<urn:kg2rdf:note:block:a> <{PAPER}status> "done" .\n', ASSERTED)
    assert violations(dataset) == 1
    assert violations(paper_dataset(write_folio(tmp_path, [[["a", "b"]]], {"b": ["z"]}), engine=engine)) == 1


def test_query_and_export_take_a_paper():
    done = kg2rdf("query", "paper/forward-references", "--paper", FOLIO, "--format", "json")
    assert sum(int(row["distance"]["value"]) for row in json.loads(done.stdout)["results"]["bindings"]) == 329
    assert "PA001" in kg2rdf("export", "--paper", FOLIO, "--with-shapes").stdout
