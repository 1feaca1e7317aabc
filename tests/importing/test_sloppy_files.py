"""All of XML is read, and a sloppy IRI or language tag costs a notice."""

import random
import re

import pytest
import rdflib

from kg2rdf import Kg2rdfError, Vault
from kg2rdf.base import progress
from kg2rdf.base.terms import RDF
from kg2rdf.core.store.rdffile import read_rdf
from kg2rdf.core.store.repairs import mended_iri
from kg2rdf.importing import import_rdf

XML = f'<r:RDF xmlns:r="{RDF}" xmlns:x="urn:x:"><r:Description r:about="urn:s" {{}}>\n{{}}</r:Description></r:RDF>'


@pytest.fixture
def objects(tmp_path):
    def objects(text, name="a.rdf", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return [
            str(triple.object) for triple in read_rdf(tmp_path / name, "data file", notice=progress.notice)
        ]

    return objects


@pytest.mark.parametrize(
    ("doctype", "body", "wanted"),
    [
        ("[<!ENTITY a 'k'><!ENTITY b \"&a;'&a;\">]", "<x:p>&b;</x:p>", '"k\'k"'),
        ("[<!ENTITY b '&a;'><!ENTITY a 'k>'>]", "<x:p>&b;</x:p>", '"k>"'),
        ("[<!ENTITY % d '<!ENTITY a \"k\">'> %d; <!-- ] &c; -->]", '<x:p r:resource="urn:&a;"/>', "<urn:k>"),
        ("[<!ENTITY a '<x:p>k</x:p>'>]", "&a;", '"k"'),
        ("[<!ATTLIST x:p xml:lang CDATA 'fr'>]", "<x:p>k</x:p>", '"k"@fr'),
        ("SYSTEM 'absent.dtd'", "<x:p>a<!-- c -->b<?p i?><![CDATA[<&c;]]>&#13;</x:p>", '"ab<&c;\\r"'),
        ("", "<x:p> </x:p>", '" "'),
        ("", '<x:p r:parseType="Literal"/>', f'""^^<{RDF}XMLLiteral>'),
        ("", '<x:p xml:lang="en"><r:Description r:about="urn:o" xml:lang="" x:q="k"/></x:p>', '"k"'),
        ("", '<x:p xml:base="http://e.org/"><r:Description r:ID="12"/></x:p>', "<http://e.org/#12>"),
    ],
)
def test_valid_xml(objects, caplog, doctype, body, wanted):
    assert wanted in objects(f"<!DOCTYPE r:RDF {doctype}>" + XML.format("", body))
    assert not caplog.text


@pytest.mark.parametrize(
    ("encoding", "word"),
    [
        ("iso-8859-2", "Łódź"),
        ("koi8-r", "печь"),
        ("shift_jis", "窯"),
        ("iso-2022-jp", "窯"),
        ("utf-16", "窯"),
    ],
)
def test_a_declared_encoding(objects, encoding, word):
    text = f"<?xml version='1.0' encoding='{encoding}'?>" + XML.format("", f"<x:p>{word}</x:p>")
    assert objects(text, encoding=encoding) == [f'"{word}"']


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.rdf", "<!DOCTYPE r:RDF SYSTEM 'a.dtd'>" + XML.format("", '<x:p r:resource="&unknown;a"/>')),
        ("a.ttl", "<urn:s>\n<urn:p> <urn:a ;\n<urn:q> ."),
        ("a.ttl", "<urn:s>\n<urn:p> <http://e.org:port/> ."),
    ],
)
def test_what_cannot_be_known_is_not_guessed(objects, name, text):
    with pytest.raises(Kg2rdfError) as caught:
        objects(text, name)
    assert caught.value.line == 2


SLOPPY = {
    "a.ttl": '@base <http://e.org/> . <urn:s> <urn:p> "# <a b>", # "\n<a b?q[]=5%#x#y>,\n"k"@en_GB .',
    "a.nt": '<urn:s> <urn:p> "# <a b>" .\n<urn:s> <urn:p> < http://e.org/a b?q[]=5%#x#y> .\n'
    '<urn:s> <urn:p> "k"@en_GB .',
    "a.rdf": XML.format(
        'x:p="# &lt;a b>"', '<x:p r:resource="http://e.org/a b?q[]=5%#x#y"/>\n<x:p xml:lang="en_GB">k</x:p>'
    ),
    "a.jsonld": '{"@id": "urn:s", "urn:p": ["# <a b>",\n{"@id": "http://e.org/a b?q[]=5%#x#y"},\n'
    '{"@value": "k", "@language": "en_GB"}]}',
}


@pytest.mark.parametrize("name", SLOPPY)
def test_a_sloppy_iri_or_tag_is_mended_with_a_notice(objects, caplog, name):
    assert set(objects(SLOPPY[name], name)) == {
        '"# <a b>"',
        "<http://e.org/a%20b?q%5B%5D=5%25#x%23y>",
        '"k"@en-gb',
    }
    assert re.findall(r":(\d): The (IRI|language)", caplog.text) == [("2", "IRI"), ("3", "language")]


def test_with_no_one_to_tell_a_sloppy_iri_is_an_error(tmp_path):
    (tmp_path / "a.ttl").write_text(SLOPPY["a.ttl"])
    with pytest.raises(Kg2rdfError, match=r'a\.ttl:2: .* Write "http://e\.org/a%20b'):
        read_rdf(tmp_path / "a.ttl", "shapes file")


def test_an_import_counts_what_it_cannot_mend(make_vault, caplog):
    text = '<urn:s> a <http://www.w3.org/2004/02/skos/core#Concept> ;\n<urn:p> <http://[x>, "k"@1_2 .'
    root = make_vault({"a.ttl": text})
    result = import_rdf(Vault(root, cache=False), root / "a.ttl", into="in")
    assert result.created == ("in/s.md",) and caplog.text.count("a.ttl:2: ") == 2
    assert [(row.term, row.statements) for row in result.unmapped] == [("urn:p", 1)] * 2


@pytest.mark.parametrize("seed", range(3))
def test_any_path_can_be_mended_once_and_for_all(seed):
    rng = random.Random(seed)
    for _ in range(300):
        iri = mended_iri("http://e.org/" + "".join(rng.choices('a/?#%2F[] "{|\\^é\ufffe\x85語', k=8)))
        assert iri and mended_iri(iri) == iri


@pytest.mark.parametrize("seed", range(3))
def test_xml_gives_the_texts_that_rdflib_finds(tmp_path, seed):
    rng = random.Random(seed)
    pieces = ["a", " ", "\n", "\r\n", "\t", "&amp;", "&#13;", "&#10;", "&e;", "'", ">", "é", "&quot;"]
    inner = [*pieces, "<!-- c -->", "<?p?>", "<![CDATA[<&]]>"]
    body = "".join(
        f"<x:p>{''.join(rng.choices(inner, k=rng.randrange(4)))}</x:p>"
        f'<x:q x:r="{"".join(rng.choices(pieces, k=3))}"/>'
        for _ in range(60)
    )
    (path := tmp_path / "a.rdf").write_bytes(
        ("<!DOCTYPE r [<!ENTITY e ' e'>]>" + XML.format("", body)).encode()
    )
    ours = {triple.object.value for triple in read_rdf(path, "data file") if str(triple.object)[0] == '"'}
    assert ours == {str(o) for o in rdflib.Graph().parse(path).objects() if isinstance(o, rdflib.Literal)}
