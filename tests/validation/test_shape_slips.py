"""What would let a user's shape pass in silence."""

import datetime
import types
from pathlib import Path

import pyshacl
import pytest

from kg2rdf import Kg2rdfError, Vault
from kg2rdf.base.terms import FIELD, KG, REL, SH, TYPE
from kg2rdf.core.shacl import plain
from kg2rdf.core.shacl.audit import audit
from kg2rdf.core.shacl.files import ShapeFiles
from kg2rdf.core.store.rdffile import read_rdf

NAMES = {"sh": SH, "kg": KG, "field": FIELD, "rel": REL, "type": TYPE, "ex": "urn:ex#"}
HEAD = " ".join(f"@prefix {name}: <{iri}> ." for name, iri in NAMES.items()) + "\n"
NOTES = {"Late.md": "---\ndue: 2001-01-01\nhours: 3\n---\n", "Soon.md": "---\ndue: 2999-01-01\n---\n"}
EVERY = "ex:S sh:targetClass kg:Note ; "
LATE = "$this field:due ?due FILTER (?due < ?today)"
CALLS = EVERY + 'sh:sparql [ sh:select "SELECT $this { $this field:due ?d FILTER <urn:ex#f>(?d) }" ] . '


@pytest.fixture
def vault_with(make_vault):
    def make(shapes, **options):
        return Vault(
            make_vault({**NOTES, "s.ttl": HEAD + shapes, "kg2rdf.toml": 'shapes = ["s.ttl"]'}), **options
        )

    return make


@pytest.mark.parametrize(
    "shapes",
    [
        EVERY + f'sh:sparql [ sh:select "SELECT $this {{ {LATE} }}" ] .',
        EVERY + f'sh:sparql [ sh:select "SELECT $this $today {{ {LATE} FILTER BOUND(?today) }}" ] .',
        EVERY + f'sh:sparql [ sh:select "SELECT $this {{ {{ SELECT $this {{ {LATE} }} }} }}" ] .',
        f'ex:S sh:target [ a sh:SPARQLTarget ; sh:select "SELECT ?this {{ {LATE} }}" ] ; sh:in () .',
        EVERY + "sh:property [ sh:path field:due ; ex:ahead true ] . ex:C a sh:ConstraintComponent ; "
        'sh:parameter [ sh:path ex:ahead ] ; sh:validator [ sh:ask "ASK { FILTER ($value > ?today) }" ] .',
        CALLS
        + 'ex:f a sh:SPARQLFunction ; sh:parameter [ sh:path ex:d ] ; sh:ask "ASK { FILTER ($d < ?today) }" .',
        # In these two the name is the shape's own.
        CALLS + "ex:f a sh:SPARQLFunction ; sh:parameter [ sh:path ex:today ] ; "
        'sh:ask "ASK { FILTER (YEAR($today) = 2001) }" .',
        EVERY + 'sh:sparql [ sh:select "SELECT $this { $this field:hours ?today FILTER (?today = 3) }" ] .',
    ],
    ids=range(8),
)
def test_today_is_bound_unless_the_shape_binds_it(vault_with, engine, shapes):
    assert [finding.path for finding in vault_with(shapes, engine=engine).validate()] == ["Late.md"]


def test_the_next_day_has_its_own_findings(vault_with, engine, monkeypatch):
    shape = (
        EVERY
        + f'sh:sparql [ sh:message "Late on {{?today}}" ; sh:select "SELECT $this ?today {{ {LATE} }}" ] .'
    )
    vault = vault_with(shape, engine=engine)
    for day, expected in ((1, []), (2, ["Late on 2001-01-02."])):
        clock = types.SimpleNamespace(today=lambda day=day: datetime.date(2001, 1, day))
        monkeypatch.setattr(plain, "datetime", types.SimpleNamespace(date=clock))
        assert [finding.message for finding in vault.validate()] == expected


def test_a_rule_may_not_depend_on_the_day(vault_with):
    rule = f'sh:rule [ sh:construct "CONSTRUCT {{ $this a <urn:ex#Late> }} WHERE {{ {LATE} }}" ] .'
    with pytest.raises(Kg2rdfError, match=r"\?today"):
        vault_with(EVERY + rule).validate()


@pytest.mark.parametrize(
    ("constraint", "meant"),
    [
        ("sh:severity sh:Warnin", "sh:Warning"),
        ("a sh:NodeShap", "sh:NodeShape"),
        ("sh:rule [ sh:subject sh:This ; sh:predicate ex:p ; sh:object 1 ]", "sh:this"),
        ("sh:expression sh:This", "sh:this"),
        ("sh:property [ sh:path field:hourz ; sh:maxInclusive 1 ]", "field:hours"),
        ("sh:property [ sh:path ( rel:suports field:hours ) ; sh:maxCount 0 ]", "rel:supports"),
        ("sh:not [ sh:class type:Persn ]", "type:Person"),
        ("sh:targetSubjectsOf <urn:kg2rdf:relation#supports>", "rel:supports"),
        ("sh:targetSubjectsOf rel:hours", "field:hours"),
        ('sh:sparql [ sh:select "SELECT $this { $this field:hourz 3 }" ]', "field:hours"),
        ("sh:closed false . type:Persn a <http://www.w3.org/2002/07/owl#Class> ; sh:in ()", "type:Person"),
        (
            "sh:rule [ sh:subject sh:this ; sh:predicate ex:p ; sh:object [ sh:path rel:suports ] ]",
            "rel:supports",
        ),
    ],
)
@pytest.mark.parametrize("is_listed", [True, False])
def test_a_misspelt_term_gets_one_notice(make_vault, caplog, constraint, meant, is_listed):
    files = {"s.ttl": f"{HEAD}{EVERY}\n{constraint} .", "kg2rdf.toml": 'shapes = ["s.ttl"]' * is_listed}
    Vault(make_vault(NOTES | files)).validate(shapes="s.ttl")
    (notice,) = caplog.messages
    assert "s.ttl:3: " in notice and notice.endswith(f"Did you mean {meant}?")


@pytest.mark.parametrize(
    "constraint",
    [
        "sh:property [ sh:path field:password ; sh:maxCount 0 ; kg:code 'X1' ; kg:remedy 'Remove it.' ]",
        "sh:property [ sh:path rel:supports ; sh:class type:Person ; sh:nodeKind sh:IRI ]",
        "sh:property [ sh:path kg:tag ; sh:maxCount 9 ; sh:severity sh:Info ]",
        "sh:deactivated true ; sh:property [ sh:path field:hourz ; sh:minCount 1 ]",
        "sh:node type:PersonShape . type:PersonShape a sh:NodeShape",
        "sh:property [ sh:path field:hour ] ; "
        "sh:rule [ sh:subject sh:this ; sh:predicate field:hour ; sh:object [ sh:path field:password ] ]",
    ],
)
def test_a_term_that_is_only_unused_gets_no_notice(make_vault, caplog, engine, constraint):
    root = make_vault(NOTES | {"s.ttl": f"{HEAD}{EVERY}{constraint} ."})
    assert Vault(root, engine=engine).validate(shapes="s.ttl") == []
    assert caplog.messages == []


def test_every_term_that_shacl_defines_is_known(tmp_path):
    vocabulary = read_rdf(Path(pyshacl.__file__).parent / "assets" / "shacl.ttl", "vocabulary")
    terms = {str(triple.subject) for triple in vocabulary if triple.subject.value.startswith(SH)}
    (path := tmp_path / "s.ttl").write_text(f"{HEAD}ex:S ex:names {', '.join(sorted(terms))} .")
    assert len(terms) > 150 and audit(ShapeFiles([path])) == []
