"""An RDF file's syntax is told in one way, for shapes, axioms and imports alike."""

import pytest

from kg2rdf.core.store.rdffile import read_rdf
from kg2rdf.importing.reading import read_file

TRIPLE = '<urn:x:s> <urn:x:p> "v" .'
JSON = '{"@id": "urn:x:s", "urn:x:p": "v"}'
XML = (
    '<r:RDF\nxmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:x="urn:x:">'
    '<r:Description r:about="urn:x:s"><x:p>v</x:p></r:Description></r:RDF>'
)
FILES = [
    *((ending, TRIPLE) for ending in ("ttl", "nt", "nq", "n3", "trig", "owl", "rdf", "xml", "txt", "other")),
    *((ending, XML) for ending in ("rdf", "owl", "ttl")),
    *(
        ("rdf", start + XML)
        for start in ('<?xml version="1.0" encoding="latin1"?>', "<!--a-->", "<?style a?>")
    ),
    *((ending, JSON) for ending in ("json", "jsonld", "owl")),
    ("txt", f"[{{}}, {JSON}]"),
    ("trig", f"{{ }} {{ {TRIPLE} }}"),
    ("nq", TRIPLE.replace(" .", " <urn:x:g> .")),
]


@pytest.mark.parametrize(("ending", "text"), FILES, ids=range(len(FILES)))
def test_both_readers_find_the_triple(tmp_path, ending, text):
    (path := tmp_path / f"file.{ending}").write_text(text)
    (triple,) = read_rdf(path, "axioms file")
    assert f"{triple} ." == TRIPLE
    assert read_file(path, None).resources == {triple.subject: {"urn:x:p": [triple.object]}}
