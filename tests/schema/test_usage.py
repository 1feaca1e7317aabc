"""`ontology show --usage`."""

from kg2rdf import Vault
from kg2rdf.cli.usage_text import show_usage
from kg2rdf.schema.usage_report import usage
from tests.support import typed_note

NOTES = {
    ".obsidian/templates.json": '{"folder": "Templates"}',
    ".obsidian/app.json": '{"userIgnoreFilters": ["Old/"]}',
    "Templates/Book.md": "---\ntype: book\nblank: x\ntags: [draft]\n---\n",
    "Old/Gone.md": "---\ntype: book\n---\n",
    "Library/Dune.md": '---\ntype: Book\nrating: 5\ndue date: 2031-03-04\ntags: [SF]\nrequires: "[[Emma]]"\n---\n',
    "Library/Emma.md": '---\ntype: "[[Book]]"\nrating: good\nshelf: {room: Hall}\naliases: [E]\n---\nrating:: 5 \n#sf',
    "Ada.md": typed_note("person:ada"),
}


def assert_terms_find_the_notes(vault, found):
    def notes(*patterns):
        either = " UNION ".join(f"{{ ?note {pattern} }}" for pattern in patterns)
        aside = "MINUS { ?note a kg:Template } MINUS { ?note a kg:ExcludedNote }"
        return len(vault.query(f"SELECT DISTINCT ?note {{ {either} ?note a kg:Note {aside} }}"))

    assert all(notes(*kind.terms) == kind.notes for kind in found.types)
    assert all(notes(f"{field.term} ?value") == field.notes for field in found.fields)
    assert all(notes(tag.term) == tag.notes for tag in found.tags)


def test_a_vault_with_no_schema(make_vault, engine, capsys):
    vault = Vault(make_vault(NOTES), engine=engine)
    vault.session.refresh()
    found = usage(vault)
    assert (found.notes, found.templates, found.excluded) == (3, 1, 1)
    assert [(kind.name, kind.notes, kind.terms) for kind in found.types] == [
        ("book", 2, ['field:type "Book"', 'field:type/rdfs:label "Book"']),
        ("person", 1, ["a type:Person"]),
    ]
    fields = {field["name"]: field for field in found.to_json()["fields"]}
    assert list(fields) == ["rating", "type", "aliases", "due date", "requires", "shelf", "shelf.room"]
    assert fields["rating"] == {
        "name": "rating",
        "notes": 2,
        "term": "field:rating",
        "edge": None,
        "kinds": {"number": 2, "text": 1},
        "samples": ["5", "good"],
    }
    assert (fields["requires"]["edge"], fields["requires"]["samples"]) == ("rel:requires", ["[[Emma]]"])
    assert [(tag.name, tag.notes) for tag in found.tags] == [("sf", 2), ("kg/person", 1)]
    assert_terms_find_the_notes(vault, found)
    show_usage(found)
    assert "3 notes, not counting 1 template and 1 excluded file." in capsys.readouterr().out


def test_matched_types_and_their_parents(make_vault):
    schema = "extends: shipped\nnode_types:\n  medium: {}\n  novel: {parents: [medium], match: {folder: Library}}\n"
    vault = Vault(make_vault(NOTES | {"edge-ontology.yaml": schema}))
    found = usage(vault)
    terms = {kind.name: kind.terms for kind in found.types if kind.notes == 2}
    assert (terms["novel"], terms["medium"]) == (["a type:Novel"], ["a type:Medium"])
    assert_terms_find_the_notes(vault, found)


def test_an_empty_vault(make_vault, capsys):
    show_usage(usage(Vault(make_vault({"A.md": ""}))))
    assert "No note has a field." in capsys.readouterr().out
