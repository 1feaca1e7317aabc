"""A rule's EXISTS is put in order, and concludes what it does on the reference engine."""

import pytest

from kg2rdf import Vault
from kg2rdf.core.reasoning.workspace import Workspace
from kg2rdf.core.store.exists import order

ORPHAN = "FILTER NOT EXISTS { ?m a kg:Note . ?m kg:linksTo ?this }"
FILES = {
    "rules": ("rule.rq", f"CONSTRUCT {{ ?this a <urn:x:Orphan> }} WHERE {{ ?this a kg:Note {ORPHAN} }}"),
    "shapes": (
        "rule.ttl",
        "PREFIX sh: <http://www.w3.org/ns/shacl#> <urn:x:s> sh:targetClass <urn:kg2rdf:core#Note> ; "
        f'sh:rule [ sh:construct "CONSTRUCT {{ ?this a <urn:x:Orphan> }} WHERE {{ {ORPHAN} }}" ] .',
    ),
}


@pytest.mark.parametrize("engine", ["fast", "reference"])
@pytest.mark.parametrize("key", FILES)
def test_a_rule_that_finds_orphans(key, engine, tmp_path, monkeypatch):
    monkeypatch.setattr(order, "FEW", 1)
    ran, select = [], Workspace.select
    monkeypatch.setattr(Workspace, "select", lambda *given: ran.append(given[1]) or select(*given))
    name, text = FILES[key]
    files = {
        name: text,
        "kg2rdf.toml": f'{key} = ["{name}"]',
        "a.md": "[[b]]",
        "b.md": "[[c]]",
        "c.md": "End",
    }
    for path, content in files.items():
        (tmp_path / path).write_text(content, encoding="utf-8")
    result = Vault(tmp_path, engine=engine).query("SELECT ?path { [] a <urn:x:Orphan> ; kg:path ?path }")
    assert [row["path"] for row in result] == ["a.md"]
    assert any("kg2rdf:core#linksTo> ?this . LATERAL" in query for query in ran) == (engine == "fast")
