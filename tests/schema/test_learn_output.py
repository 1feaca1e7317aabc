"""The text that `ontology learn` gives, its drift report, and where it goes."""

import json
import shlex
import tempfile
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from kg2rdf import Kg2rdfError, Vault
from kg2rdf.core.ontology.reader import read_ontology
from kg2rdf.schema import learn
from tests.schema import collections_to_learn as collections
from tests.schema.collections_to_learn import note
from tests.support import kg2rdf, write_files


def drifting():
    files = {f"{n}.md": note(due_date="2024-01-01", stage="it's done", tags="[to-read]") for n in range(12)}
    return files | {
        "key.md": note(**{"Due Date": "2024-01-02"}, stage="it's done"),
        "value.md": note(due_date="2024-01-03", stage="it's dnoe", tags="[to_read]"),
    }


def test_each_drift_command_mends_it(make_vault):
    root = make_vault(drifting())
    text = learn(Vault(root)).text
    commands = [shlex.split(line[1:], comments=True) for line in text.splitlines() if "kg2rdf fix" in line]
    assert [command[2:] for command in commands] == [
        ["--rename-field", "Due Date", "due_date"],
        ["--rename-tag", "to_read", "to-read"],
        ["--rename-value", "stage", "it's dnoe", "it's done"],
    ]
    for command in commands:
        assert kg2rdf(*command[1:], cwd=root).returncode == 0
    assert learn(Vault(root)).drift == ()


def test_a_slip_in_a_status_needs_few_notes_against_it(make_vault):
    states = ["read"] * 8 + ["unread"] * 3 + ["reading"] * 2 + ["raeding"]
    learned = learn(Vault(make_vault({f"{n}.md": note(status=state) for n, state in enumerate(states)})))
    assert "values: [read, reading, unread]" in learned.text and learned.drift[0].old == "raeding"


def test_words_that_are_merely_alike_are_no_drift(make_vault):
    files = {
        f"{n}.md": note(date="2024-01-01", isbn10="a", plan="Plan A", tags="[react, c++]") for n in range(12)
    }
    files["odd.md"] = note(data="2024-01-01", isbn13="a", plan="Plan B", tags="[reach, c#]")
    assert learn(Vault(make_vault(files))).drift == ()


def test_a_common_second_spelling_of_a_key_is_an_alias(make_vault):
    root = make_vault({f"{n}.md": note(**{"Rating" if n % 3 == 0 else "rating": n}) for n in range(30)})
    learned = learn(Vault(root), root / "edge-ontology.yaml")
    assert "aliases: [Rating]" in learned.text and len(learned.drift) == 1
    assert Vault(root, cache=False).validate() == []


def test_the_same_vault_gives_the_same_bytes(make_vault):
    files = collections.jekyll() | collections.zettelkasten() | collections.dataview() | drifting()
    saved = {path: text.replace("\n", "\r\n").encode("utf-16") for path, text in reversed(files.items())}
    first, second = (
        kg2rdf("ontology", "learn", cwd=make_vault(notes, seed), env={"PYTHONHASHSEED": seed}).stdout
        for notes, seed in ((files, "1"), (saved, "2"))
    )
    assert first == second and yaml.safe_load(first)["extends"] == "shipped"


def test_nothing_is_overwritten(make_vault):
    root = make_vault(collections.para() | {"mine.yaml": "mine"})
    with pytest.raises(Kg2rdfError, match="not overwritten"):
        learn(Vault(root), root / "mine.yaml")
    assert (root / "mine.yaml").read_text() == "mine"
    report = json.loads(kg2rdf("ontology", "learn", "--json", "-o", "new.yaml", cwd=root).stdout)
    assert (report["text"], report["types"]["project"]) == ((root / "new.yaml").read_text(), 6)


def test_the_empty_file_of_a_redirection_is_no_ontology(make_vault):
    learned = learn(Vault(make_vault(collections.para() | {"edge-ontology.yaml": ""})))
    assert learned.adds_to is None and "extends: shipped" in learned.text


def test_beside_an_ontology_only_additions_are_proposed(make_vault):
    own = "node_types:\n  tome: {match: {folder: Books}, fields: {Author: {kind: text}}}\nfields: {mood: text}\n"
    learned = learn(Vault(make_vault(collections.dataview() | {"edge-ontology.yaml": own})))
    added = yaml.safe_load(learned.text)
    assert added.keys() == {"node_types"} and added["node_types"].keys() == {"tome", "journal", "person"}
    assert added["node_types"]["tome"].keys() == {"fields"}
    assert learned.fields == ("Date Read", "distance", "met")


AWKWARD = [
    "type",
    "Type",
    "id",
    "title",
    "tags",
    "name",
    "null",
    "1",
    "a: b",
    "#c",
    "- d",
    "é",
    "e\nf",
    "part_of",
]
TEXTS = [
    "yes",
    "~",
    "1.10",
    "007",
    "[[A]]",
    "[[0]]",
    "0",
    "a, b",
    "2024-01-01",
    "13/01/2024",
    "'",
    '"',
    "*",
    " ",
]
SCALARS = st.sampled_from([*AWKWARD, *TEXTS, "https://a.example/", "Books", "mechanism"]) | st.integers(0, 9)
KEYS = st.sampled_from([*AWKWARD, "status", "rating", "cssclasses"]) | st.text(max_size=3)
VALUES = st.recursive(
    SCALARS | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=2),
    max_leaves=3,
)
KINDS_OF_NOTE = st.tuples(
    st.sampled_from(["", "Books/", "[x] y/", "a: b/"]),
    st.dictionaries(KEYS, st.lists(VALUES, min_size=1, max_size=3), max_size=5),
    st.sampled_from([1, 6, 21]),
)


@settings(max_examples=60)
@given(st.lists(KINDS_OF_NOTE, max_size=3))
def test_any_draft_reads_back_and_faults_few_notes(kinds):
    files = {
        f"{folder}{number}{n}.md": f"---\n{json.dumps({k: v[n % len(v)] for k, v in fields.items()})}\n---\n"
        for number, (folder, fields, count) in enumerate(kinds)
        for n in range(count)
    }
    with tempfile.TemporaryDirectory() as folder:
        root = write_files(Path(folder), files)
        learned = learn(Vault(root), root / "edge-ontology.yaml")
        assert read_ontology(learned.output).problems == ()
        faulted = {finding.path for finding in Vault(root, cache=False).validate(select=["KG6"])}
        assert len(faulted) <= 2 + sum(drift.old_notes for drift in learned.drift), learned.text
