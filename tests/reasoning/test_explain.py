"""What `explain` takes, and what it prints."""

import pytest

from kg2rdf import Kg2rdfError, Vault
from tests.reasoning.support import EX, files, note
from tests.support import kg2rdf

AXIOMS = """field:born rdfs:subPropertyOf schema:birthDate .
rel:influenced owl:propertyChainAxiom (rel:parent_of rel:parent_of) .
rel:influenced rdfs:domain ex:Elder ."""


@pytest.fixture
def root(make_vault):
    notes = {
        "ann": note("ann", "person", mother_of="[[bob]]", born="1815-12-10"),
        "bob": note("bob", father_of="[[cy]]"),
    }
    return make_vault(files(AXIOMS, **notes, cy=note("cy")))


@pytest.mark.parametrize(
    ("claim", "rule"),
    [
        ("ann a person", "asserted"),
        ("ann a Person", "asserted"),
        ("ann rdf:type schema:Person", "subclass"),
        (f"<urn:kg2rdf:note:ann> a <{EX}Elder>", "domain"),
        ("note:cy rel:influenced_by ann", "inverse"),
        ("ann <urn:kg2rdf:edge#influenced> cy", "chain"),
        ("ann schema:birthDate 1815-12-10", "subproperty"),
        ('ann kg:path "ann.md"', "asserted"),
        ("bob a person", None),
        ("ann schema:birthDate 1815-12-11", None),
    ],
)
def test_any_class_property_or_value_can_be_asked_about(root, engine, claim, rule):
    found = Vault(root, engine=engine).explain(*claim.split())
    assert [reason.rule for reason in found.reasons[-1:]] == [rule] * bool(rule)


@pytest.mark.parametrize(
    ("claim", "said"),
    [
        (("ann", "a", "persno"), 'Did you mean "person"'),
        (("ann", "shema:name", "bob"), 'Did you mean "schema"'),
        (("ann", "influencd", "cy"), 'Did you mean "influenced"'),
        (("ann", "influenced", "nobody"), "No note is called"),
        (("ann", "<not an iri>", "cy"), "is not an IRI"),
    ],
)
def test_a_name_that_means_nothing_is_an_error(root, claim, said):
    with pytest.raises(Kg2rdfError, match=said):
        Vault(root).explain(*claim)


def test_a_property_that_nothing_has_gets_a_notice(root, caplog):
    assert not Vault(root).explain("ann", "field:bron", "1815").holds
    assert "Nothing in the graph has field:bron" in caplog.text


def test_each_step_shows_its_axiom_and_its_file(root):
    assert kg2rdf("explain", "ann", "influenced", "cy", "--root", root).stdout == (
        "ann influenced cy holds:\n"
        "  (1) ann mother_of bob\n      written at ann.md:3\n"
        "  (2) ann parent_of bob\n      from (1), by subproperty\n"
        "  (3) bob father_of cy\n      written at bob.md:3\n"
        "  (4) bob parent_of cy\n      from (3), by subproperty\n"
        "  (5) ann influenced cy\n"
        "      from (2) and (4), by rel:influenced owl:propertyChainAxiom (rel:parent_of rel:parent_of)"
        " (axioms.ttl:3)\n"
    )
