"""rudof, a SHACL engine in Rust, reaches our findings from the exported data and shapes."""

import pytest
import rdflib
from rdflib import SH

from kg2rdf import Vault
from kg2rdf.base.terms import SHAPE
from kg2rdf.core.validation.reports import as_turtle
from tests.support import generated_vault
from tests.validation.schemas import FAULTY, book
from tests.validation.test_codes import CASES, ONTOLOGY


def by_rudof(vault):
    pyrudof = pytest.importorskip("pyrudof")
    rudof = pyrudof.Rudof(pyrudof.RudofConfig())
    rudof.read_data(vault.export("turtle"))
    rudof.read_shacl(vault.export("turtle", shapes=True))
    return {
        (e.source_shape, e.focus_node, e.constraint_component, e.severity) for e in rudof.validate_shacl()
    }


def by_us(vault):
    report = rdflib.Graph().parse(data=as_turtle(vault.validate()))
    return {
        (
            *(
                str(report.value(result, key))
                for key in (SH.sourceShape, SH.focusNode, SH.sourceConstraintComponent)
            ),
            report.value(result, SH.resultSeverity).fragment,
        )
        for result in report.objects(None, SH.result)
    }


def test_a_note_for_every_code(make_vault):
    files = {
        f"{name}.md": text if isinstance(text, bytes) else text.replace("SELF", name.rpartition("/")[2])
        for name, (text, *_) in CASES.items()
    }
    vault = Vault(make_vault(files | {"edge-ontology.yaml": ONTOLOGY, "kg2rdf.toml": "links = true"}))
    ours = by_us(vault)
    assert len({shape for shape, *_ in ours}) > 50
    # KG500 walks back from an id to its notes, and rudof follows no inverse path from a literal.
    assert by_rudof(vault) == {result for result in ours if result[0] != SHAPE + "KG500"}


def test_a_note_for_every_field_rule(make_vault):
    vault = Vault(make_vault(FAULTY | {"Twin.md": book("isbn: 0441013597")}))
    ours = by_us(vault)
    assert len({shape for shape, *_ in ours}) > 30
    assert by_rudof(vault) == ours


def test_planted_faults_under_the_shipped_ontology(tmp_path):
    generated_vault(tmp_path / "vault", 200)
    vault = Vault(tmp_path / "vault", cache=False)
    ours = by_us(vault)
    assert ours
    assert by_rudof(vault) == ours


def test_the_example_conforms(example):
    assert by_rudof(example) == set()
