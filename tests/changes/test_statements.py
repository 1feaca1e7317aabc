"""What counts as a change, and how it reads."""

import json

from kg2rdf import Vault
from kg2rdf.changes import diff
from tests.changes.support import ONTOLOGY, lines, note

START = {"edge-ontology.yaml": ONTOLOGY, "A.md": "a", "B.md": "b", "C.md": "c"}


def edge(kind, target, more=""):
    return note(f'relationships:\n  - {{type: {kind}, target: "[[{target}]]", {more}}}')


def test_an_edge_and_what_follows_from_it(repo):
    repo.save(START | {"B.md": note('within: "[[C]]"')})
    repo.write({"A.md": note('within: "[[B]]"')})
    assert lines(repo) == {
        "A.md": ["added: rel:within [[B]]", "added inferred: rel:within [[C]]"],
        "B.md": ["added inferred: rel:holds [[A]]"],
        "C.md": ["added inferred: rel:holds [[A]]"],
    }
    assert lines(repo, infer=False) == {"A.md": ["added: rel:within [[B]]"]}


def test_one_fact_is_one_line_and_two_facts_are_two(repo):
    repo.save(START)
    repo.write({"A.md": note('author: "[[B]]"\neditor: "[[B]]"\npages: 3\nrating: 3')})
    assert [line.partition(" (")[0] for line in lines(repo)["A.md"]] == [
        "added: field:editor [[B]]",
        "added: field:pages 3",
        "added: field:rating 3",
        "added: rel:author [[B]]",
    ]
    _, pages, rating, author = diff(Vault(repo.top), "HEAD").notes[0].changes
    assert (pages.also, rating.also) == (("https://schema.org/numberOfPages",), ())
    assert {"https://schema.org/author", "urn:kg2rdf:field#author"} <= set(author.also)


def test_written_becomes_inferred_and_back(repo):
    repo.save(START | {"A.md": note('within: "[[B]]"')})
    repo.save({"A.md": "a", "B.md": edge("holds", "A")})
    assert lines(repo, "HEAD~", "HEAD") == {
        "A.md": ["now_inferred inferred: rel:within [[B]]"],
        "B.md": ["now_written: rel:holds [[A]]"],
    }


def test_metadata_and_withdrawal(repo):
    repo.save(START | {"A.md": edge("within", "B", "confidence: low")})
    repo.write({"A.md": edge("within", "B", "confidence: high, evidence: [x, '[[C]]']")})
    assert lines(repo) == {
        "A.md": [
            'removed: rel:within [[B]] {confidence: "low"}',
            'added: rel:within [[B]] {confidence: "high"; evidence: "x", [[C]]}',
        ]
    }
    repo.write({"A.md": edge("within", "B", "status: deprecated")})
    assert lines(repo)["A.md"][1] == 'added: rel:within [[B]] {status: "deprecated"}'
    assert lines(repo)["B.md"] == ["removed inferred: rel:holds [[A]]"]


def test_nested_values_and_ordered_lists_are_compared_by_content(repo):
    repo.save(START | {"A.md": note("steps: [x, y]\nhomes: [{city: P, at: {n: 1}}, {city: Q}]")})
    repo.write({"A.md": note("steps: [y, x, z]\nhomes: [{city: Q}, {city: Q}, {at: {n: 2}, city: P}]")})
    assert lines(repo)["A.md"] == [
        'removed: field:homes {at: {n: 1}; city: "P"}',
        'added: field:homes {at: {n: 2}; city: "P"}',
        'added: field:homes {city: "Q"}',
        'removed: field:steps ("x", "y")',
        'added: field:steps ("y", "x", "z")',
    ]


def test_a_change_of_datatype_shows(repo):
    repo.save({"A.md": note("done: true")})
    repo.write({"A.md": note('done: "true"')})
    assert lines(repo)["A.md"] == ["removed: field:done true", 'added: field:done "true"']


def test_an_ontology_change_shows_through_its_inferences(repo):
    repo.save(START | {"edge-ontology.yaml": "edges:\n  within: {}\n", "A.md": edge("within", "B")})
    repo.save({"edge-ontology.yaml": ONTOLOGY})
    assert lines(repo, "HEAD~..") == {"B.md": ["added inferred: rel:holds [[A]]"]}


def test_a_move_is_no_flood(repo):
    text = note('title: Hub\nwithin: "[[C]]"\nhome: {city: P}', "Some words that stay as they were.\n")
    repo.save(START | {"Hub.md": text, "A.md": note('within: "[[Hub]]"'), "B.md": "[[Hub]]"})
    (repo.top / "Hub.md").unlink()
    repo.write({"in/Centre.md": text + "#new\n", "A.md": note('within: "[[Centre]]"'), "B.md": "[[Centre]]"})
    (moved,) = diff(Vault(repo.top), "HEAD").notes
    assert (moved.status, moved.moved_from, moved.path) == ("moved", "Hub.md", "in/Centre.md")
    assert [change.text for change in moved.changes] == ['kg:tag "new"']


def test_unlike_notes_are_no_move_and_a_new_id_is_one_change(repo):
    repo.save(START | {"A.md": "[[B]]"})
    (repo.top / "C.md").unlink()
    repo.write({"D.md": "other", "B.md": note("kg: {id: 'x:b'}")})
    found = diff(Vault(repo.top), "HEAD").notes
    assert [(one.path, one.status, len(one.changes)) for one in found] == [
        ("B.md", "changed", 1),
        ("C.md", "removed", 1),
        ("D.md", "added", 1),
    ]


def test_frontmatter_that_no_longer_parses_is_named(repo):
    repo.save({"A.md": note("born: 1"), "Old.md": note("a: [")})
    repo.write({"A.md": note("born: 1\nb: [")})
    result = diff(Vault(repo.top), "HEAD")
    assert [change.kind for change in result.notes[0].changes] == ["removed"]
    (notice,) = result.notices
    assert notice.startswith("In the working tree: A.md does not parse")


CONTEXT = {
    "@base": "https://example.org/",
    "schema": "https://schema.org/",
    "id": "@id",
    "name": "schema:name",
    "knows": {"@id": "schema:knows", "@type": "@id"},
    "address": "schema:address",
    "steps": {"@id": "schema:step", "@container": "@list"},
    "madeBy": {"@reverse": "schema:creator"},
}


def linked(front, **context):
    text = json.dumps({"@context": CONTEXT | context})
    return {
        "kg2rdf.toml": 'context = "c.jsonld"',
        "c.jsonld": text,
        "A.md": note(front),
        "B.md": note("id: b"),
    }


def test_a_context_and_declared_iris(repo):
    repo.save(linked("id: a\nsteps: [x, y]\naddress: [{name: P}, {name: Q}]"))
    repo.write(linked("id: a\naddress: [{name: Q}, {name: P}]\nsteps: [x, y]"))
    assert lines(repo) == {}
    repo.write(linked('id: a\nknows: "[[B]]"\nsteps: [y, x]\naddress: [{name: P}, {name: R}]'))
    assert lines(repo)["A.md"] == [
        'removed: field:address {name: "Q"} (also schema:address)',
        'added: field:address {name: "R"} (also schema:address)',
        "added: field:knows [[B]] (also schema:knows)",
        'removed: schema:step ("x", "y")',
        'added: schema:step ("y", "x")',
    ]


def test_a_nested_named_resource_and_a_reversed_one_are_shown(repo):
    front = "id: a\nknows: {id: z, address: {name: %s}}\nmadeBy: {name: %s}"
    repo.save(linked(front % ("P", "M")))
    repo.write(linked(front % ("Q", "N")))
    found = lines(repo)
    assert found["<https://example.org/z>"] == [
        'removed: schema:address {schema:name: "P"}',
        'added: schema:address {schema:name: "Q"}',
    ]
    assert 'added: @included {schema:creator: [[A]]; schema:name: "N"}' in found["A.md"]


def test_each_revision_has_its_own_context(repo):
    repo.save(linked("id: a\nname: Ada"))
    repo.write(linked("id: a\nname: Ada", name="schema:givenName", **{"@base": "https://example.com/"}))
    assert lines(repo)["A.md"] == [
        "removed: @id <https://example.org/a>",
        "added: @id <https://example.com/a>",
        'added: schema:givenName "Ada"',
        'removed: schema:name "Ada"',
    ]


def test_an_iri_outlives_its_note(repo):
    front = "id: a\nknows: b\naddress: {knows: b}\nname: "
    repo.save(linked(front + "X"))
    repo.write(linked(front + "Y"))
    (repo.top / "B.md").unlink()
    found = lines(repo)
    assert found["A.md"] == [
        'removed: field:name "X" (also schema:name)',
        'added: field:name "Y" (also schema:name)',
    ]
    assert "removed: @id <https://example.org/b>" in found["B.md"]


def test_a_mapping_that_the_context_reads_in_part_is_one_line(repo):
    repo.save(linked("id: a"))
    repo.write(linked("id: a\naddress: {name: P, floor: 2}"))
    assert lines(repo) == {"A.md": ['added: field:address {floor: 2; name: "P"} (also schema:address)']}
