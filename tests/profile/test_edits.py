"""Edits of the notes that the knowledge-graph scripts accept or pass over."""

import pytest

from kg2rdf import Kg2rdfError, Vault
from kg2rdf.editing import deprecate, fix, link
from tests.support import typed_note

PROFILE = {"kg2rdf.toml": 'profile = "knowledge-graph"'}
TWINS = {"m/b.md": typed_note("method:b"), "t/b.md": typed_note("term:b")}


def test_a_note_that_is_passed_over_is_not_edited(make_vault):
    text = typed_note("concept:t", ("utilizes", "b"), tags=[])
    root = make_vault(PROFILE | {"_t.md": text, "logs/l.md": "Plain.", "b.md": typed_note("term:b")})
    assert not fix(Vault(root), migrate=True).changed
    for edit in (lambda: link(Vault(root), "_t", "cites", "b"), lambda: deprecate(Vault(root), "_t", by="b")):
        with pytest.raises(Kg2rdfError, match="passes over this note"):
            edit()
    assert (root / "_t.md").read_text() == text


def test_link_knows_the_edge_that_target_id_chose(make_vault):
    root = make_vault(TWINS | {"a.md": typed_note("concept:a", ("uses", "b", {"target_id": "term:b"}))})
    link(Vault(root), "a", "uses", "term:b")
    assert (root / "a.md").read_text().count("uses") == 1
    link(Vault(root), "a", "uses", "method:b")
    assert len(Vault(root).query("SELECT ?b { ?a rel:uses ?b }")) == 2


@pytest.mark.parametrize("related", [[], ["[[b]] (intro)"]])
def test_fix_lists_a_target_that_has_words_beside_it_once(make_vault, related):
    entries = [{"type": "uses", "target": "[[b]] (section 2)"}]
    root = make_vault(
        PROFILE | {"a.md": typed_note("concept:a", related=related, relationships=entries), "b.md": ""}
    )
    assert bool(fix(Vault(root)).changed) == (not related)
    assert Vault(root).validate() == []
