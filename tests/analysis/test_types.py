"""`graph --type`, `search --type` and the record of a note's facts have one idea of a type."""

import random

import pytest

from kg2rdf import Vault, analysis, search
from kg2rdf.core.mapping.facts import type_names
from tests.support import kg2rdf

NAMES = ("idea", "Task", "Person", "Human Being", "Nowhere", "42")


def random_note(rng, field):
    def value():
        name = rng.choice(NAMES)
        return rng.choice([name, f"' {name.upper()} '", f'"[[{name}]]"', f'"[[kinds/{name}|shown]]"'])

    front = [
        rng.choice(["", f"{key}: {value()}", f"{key}: [{value()}, {value()}]", f"{key}: {{deep: {value()}}}"])
        for key in dict.fromkeys(("type", field))
    ]
    name = rng.choice(NAMES)
    front.append(
        rng.choice(["", "", "", *(f"kg: {{type: {kind}}}" for kind in (name, f"[{name}]", "{a: b}", "''"))])
    )
    inline = rng.choice(["", "", f"{field}:: {rng.choice(NAMES)}", f"{field}:: [[{rng.choice(NAMES)}]]"])
    return "\n".join(["---", *front, "---", "Common text.", "", inline])


@pytest.mark.parametrize(("seed", "field"), [(1, "type"), (2, "kind"), (3, "part_of")])
def test_graph_search_and_facts_agree(make_vault, engine, seed, field):
    rng = random.Random(seed)
    notes = {f"n{number}.md": random_note(rng, field) for number in range(40)}
    others = {
        "kinds/Person.md": "---\ntitle: Human Being\n---\n",
        "kg2rdf.toml": f'[graph]\ntype_field = "{field}"',
    }
    vault = Vault(make_vault(notes | others), engine=engine, cache=False)

    def names_of(snapshot, path):
        for name, linked in snapshot.facts(path).types:
            target = snapshot.names.resolve(name.text, path).path if linked else None
            yield from type_names(target or name.text, linked, target and snapshot.names.title(target))

    known = vault.session.read(lambda snapshot: {path: set(names_of(snapshot, path)) for path in notes})
    for name in NAMES:
        expected = {path for path, names in known.items() if name.lower() in names}
        assert expected
        assert {note.path for note in analysis.orphans(vault, type=name).orphans} == expected
        assert {hit.path for hit in search.search(vault, "common", type=name, limit=99)} == expected


def found_by_both(vault, kind):
    graph = analysis.orphans(vault, type=kind).orphans
    return [note.path for note in graph], [hit.path for hit in search.search(vault, "common", type=kind)]


@pytest.mark.parametrize("kind", ["[[Person]]", "[[kinds/person|shown]]", " PERSON "])
def test_a_type_may_be_asked_for_as_a_note_writes_it(make_vault, kind):
    vault = Vault(make_vault({"a.md": '---\ntype: "[[Person]]"\n---\nCommon.', "b.md": "Common."}))
    assert found_by_both(vault, kind) == (["a.md"], ["a.md"])


@pytest.mark.parametrize("key", ["tags", "title", "aliases", "related"])
def test_a_key_with_a_meaning_of_its_own_is_no_type_field(make_vault, key):
    files = {"a.md": f"---\n{key}: person\n---\nCommon.", "kg2rdf.toml": f'[graph]\ntype_field = "{key}"'}
    root = make_vault(files)
    assert found_by_both(Vault(root), "person") == ([], [])
    assert "as type_field it gives no types" in kg2rdf("graph", "orphans", cwd=root).stderr
