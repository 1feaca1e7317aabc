"""An RDF file's syntax is told in one way, for shapes, axioms and imports alike."""

import pytest

from kg2rdf import Kg2rdfError, Vault
from kg2rdf.core.store.rdffile import lines_and_prefixes, read_rdf
from kg2rdf.importing.reading import read_file
from tests.support import kg2rdf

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


@pytest.mark.parametrize(
    "text",
    [XML, '{"@context": {"x": "urn:x:"}, "@id": "x:s", "x:p": "v"}', '@prefix x: <urn:x:> . x:s x:p "v" .'],
    ids=["xml", "json", "turtle"],
)
def test_explain_knows_the_prefixes_of_an_axioms_file(make_vault, text):
    root = make_vault({"Ada.md": "", "a.owl": text, "kg2rdf.toml": 'axioms = ["a.owl"]'})
    assert lines_and_prefixes(root / "a.owl", "axioms file")[1]["x"] == "urn:x:"
    done = kg2rdf("explain", "Ada", "a", "x:Mother", cwd=root)
    assert done.returncode == 1 and "Nothing in the graph is a x:Mother" in done.stderr


OWL = 'xmlns="http://www.w3.org/2002/07/owl#"'


@pytest.mark.parametrize(
    ("text", "syntax"),
    [
        (f'<?xml version="1.0"?>\n<!-- a -->\n<Ontology {OWL}\n ontologyIRI="urn:x:o"/>', "OWL/XML"),
        (
            f'<!DOCTYPE Ontology [<!ENTITY x "urn:x:">]><Ontology {OWL}>\n<Declaration></Declaration>',
            "OWL/XML",
        ),
        ("# a\nPrefix(:=<urn:x:>)\nOntology(<urn:x:o>)", "OWL's functional syntax"),
        ("Ontology(Declaration(Class(<urn:x:A>)))", "OWL's functional syntax"),
        ("Prefix: : <urn:x:>\nOntology: <urn:x:o>", "Manchester syntax"),
        ("\nOntology:\nClass: <urn:x:A>", "Manchester syntax"),
    ],
    ids=range(6),
)
def test_owl_that_is_not_rdf_is_told_how_to_be_saved(make_vault, text, syntax):
    root = make_vault({"Ada.md": "", "a.owl": text, "kg2rdf.toml": 'axioms = ["a.owl"]'})
    with pytest.raises(Kg2rdfError, match=rf"a\.owl: .* is in {syntax}.*Save it as Turtle or RDF/XML"):
        Vault(root).validate()


@pytest.mark.parametrize(
    "text",
    [
        'PREFIX Class: <urn:x:>\nClass:s Class:p "v" .',
        f'<Ontology {OWL} xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:X="urn:x:" '
        'r:about="urn:x:s"><X:p>v</X:p></Ontology>',
    ],
    ids=["turtle", "xml"],
)
def test_rdf_that_starts_much_like_it_is_read(tmp_path, text):
    (path := tmp_path / "a.owl").write_text(text)
    assert f"{read_rdf(path, 'axioms file')[-1]} ." == TRIPLE
