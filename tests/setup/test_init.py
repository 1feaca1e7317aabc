import dataclasses
import json
import re
import tomllib

import pytest

from kg2rdf import Kg2rdfError, Vault
from kg2rdf.base.settings import _TopLevel, load_settings
from kg2rdf.setup import doctor, init
from tests.schema.collections_to_learn import para
from tests.support import EXAMPLE, REPO, copy_vault, kg2rdf


def test_init_changes_no_meaning_and_a_second_run_nothing(tmp_path):
    root = copy_vault(EXAMPLE, tmp_path / "vault")
    (root / "kg2rdf.toml").unlink(missing_ok=True)
    before = Vault(root, cache=False).export(infer=True, vocabulary=True)
    assert init(root).created == ("kg2rdf.toml", "edge-ontology.yaml")
    assert Vault(root, cache=False).export(infer=True, vocabulary=True) == before
    assert doctor(root).ok
    (root / "edge-ontology.yaml").write_text("mine")
    report = json.loads(kg2rdf("init", "--json", cwd=root / "people").stdout)
    assert (report["created"], report["kept"]) == ([], ["kg2rdf.toml", "edge-ontology.yaml"])
    assert (root / "edge-ontology.yaml").read_text() == "mine"


def test_every_setting_is_shown_and_is_valid_once_uncommented(tmp_path):
    init(tmp_path / "new/vault")
    config = tmp_path / "new/vault/kg2rdf.toml"
    config.write_text(re.sub(r"(?m)^# ", "", config.read_text()))
    shown = tomllib.loads(config.read_text())
    assert {field.name for field in dataclasses.fields(_TopLevel)} - shown.keys() == {"no_cache"}
    assert load_settings(config.parent).edge_keys == {"up": "part_of"}


def test_options_become_settings(tmp_path):
    own = REPO / "ontology/edge-ontology.yaml"
    options = {"base": "https://example.org/n/", "exclude": ['a "b"\\😀'], "ontology": own}
    assert init(tmp_path, **options).created == ("kg2rdf.toml",)
    settings = load_settings(tmp_path)
    assert (settings.base, list(settings.exclude), settings.ontology) == tuple(options.values())
    assert init(tmp_path, **options).created == ()
    with pytest.raises(Kg2rdfError, match="Set base in it"):
        init(tmp_path, base="https://example.org/other/")


def test_a_dry_run_and_bad_input_leave_nothing(tmp_path):
    assert "+++ b/kg2rdf.toml" in kg2rdf("init", tmp_path / "a/b", "--dry-run").stdout
    assert kg2rdf("init", tmp_path / "a/b", "--base", "not an iri").returncode == 2
    assert kg2rdf("init", tmp_path / "a/b", "--ontology", "absent.yaml").returncode == 2
    assert not (tmp_path / "a").exists()


def test_learn_writes_a_schema_and_makes_link_write_properties(make_vault):
    root = make_vault(para())
    assert "project (6)" in kg2rdf("init", "--learn", root).stdout
    assert "folder: 1 Projects" in (root / "edge-ontology.yaml").read_text()
    assert load_settings(root).link_as_field and doctor(root).ok
    again = init(root, learn=True)
    assert (again.created, again.advice) == ((), ())


def test_learn_keeps_a_kg_vault_as_it_works(tmp_path):
    root = copy_vault(EXAMPLE, tmp_path / "vault")
    (root / "kg2rdf.toml").unlink(missing_ok=True)
    edges = "SELECT ?a ?p ?b { ?a ?p ?b FILTER STRSTARTS(STR(?p), STR(rel:)) } ORDER BY ?a ?p ?b"
    before = list(Vault(root, cache=False).query(edges))
    init(root, learn=True)
    assert not load_settings(root).link_as_field
    assert (list(Vault(root, cache=False).query(edges)), Vault(root, cache=False).validate()) == (before, [])


def test_learn_after_a_plain_init_overwrites_nothing_and_says_what_to_do(make_vault):
    root = make_vault(para())
    assert init(root, learn=True, dry_run=True, exclude=["1 Projects"]).learned.types.keys() == {
        "area",
        "resource",
    }
    init(root)
    before = (root / "edge-ontology.yaml").read_bytes()
    result = init(root, learn=True)
    assert (result.created, (root / "edge-ontology.yaml").read_bytes()) == ((), before)
    assert "delete it" in result.advice[0] and "link_as_field" in result.advice[1]
    (root / "edge-ontology.yaml").unlink()
    assert init(root, learn=True).created == ("edge-ontology.yaml",)
