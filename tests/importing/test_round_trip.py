"""Export, then import, gives back the same graph."""

import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from kg2rdf import Vault
from kg2rdf.importing import import_rdf
from tests.importing.support import files_of, meaning
from tests.support import EXAMPLE, generated_vault, shared, typed_note, write_files

FORMATS = ("turtle", "jsonld", "nt", "nq", "trig", "rdfxml")


def round_trip(source, scratch, format="turtle", base=None, **options):
    copy = write_files(scratch / "copy", {})
    Vault(source, cache=False, base=base).export(format, scratch / f"export.{format}", **options)
    return copy, import_rdf(Vault(copy, cache=False), scratch / f"export.{format}", into=".")


@pytest.mark.parametrize("format", FORMATS)
def test_the_example_with_everything_that_an_export_can_carry(tmp_path, format):
    extras = {"infer": True, "vocabulary": True, "shapes": True}
    copy, result = round_trip(EXAMPLE, tmp_path, format, "https://example.org/notes#", **extras)
    assert meaning(copy) == meaning(EXAMPLE)
    assert (result.unmapped, result.mapped, result.failed) == ((), (), ())
    assert result.derived > 0
    assert Vault(copy, cache=False).validate() == []


@pytest.mark.parametrize("name", ["artemis-rocket", "nexus-lab"])
def test_real_vaults(tmp_path, name):
    source = shared("data", "vaults", name)
    copy, result = round_trip(source, tmp_path)
    assert meaning(copy) == meaning(source)
    assert (result.unmapped, result.derived) == ((), 0)


def test_a_generated_vault_has_the_same_edge_rows(tmp_path):
    generated_vault(tmp_path / "source", 150)
    copy, _ = round_trip(tmp_path / "source", tmp_path)

    def rows(root):
        exported = json.loads(Vault(root, cache=False).export("json"))
        return [row | {"target": row["target_path"] or row["target"]} for row in exported]

    assert len(rows(copy)) > 150
    assert rows(copy) == rows(tmp_path / "source")


def test_every_written_form(make_vault, tmp_path):
    source = make_vault(
        {
            "a/Twin.md": typed_note("concept:twin", ("part_of", "b/Twin"), polarity="x"),
            "b/Twin.md": typed_note("concept:twin", kg={"valid_from": 1900, "own": {"a": [1, [2, 3]]}}),
            "Twin.md": "[[a/Twin]] ![[map.png]] [[Nowhere]] #Tagged\nrelated:: [[b/Twin]]\ntitle:: 12\nuses:: [[Odd]]",
            "Odd.md": """---
kg: {id: 12, type: mechanism, deprecated_by: "concept:twin", superseded_at: 2020-01-01}
polarity: [up, down]
valid_until: 2021-01-01
Part of: ["[[Twin]]", "[[Twin]]", not a link]
related: [[Twin]]
relationships:
  - "#nope [[Twin]] [[a/Twin]]"
  - "[[Twin]]"
  - {type: married-to, target: Twin, evidence: one, colour: red}
  - {target: "[[Twin]]", start: [1, 2]}
  - {type: led, target: "[[Twin]]", status: deprecated}
  - 12
---
""",
            "Empty.md": "",
        }
    )
    copy, result = round_trip(source, tmp_path)
    assert meaning(copy) == meaning(source)
    assert result.unmapped == ()


def test_an_edge_from_a_key_that_only_the_source_maps(make_vault, tmp_path):
    config = '[edge_keys]\nup = "part_of"'
    copy, _ = round_trip(make_vault({"kg2rdf.toml": config, "A.md": "up:: [[B]]", "B.md": ""}), tmp_path)
    (row,) = json.loads(Vault(copy, cache=False).export("json"))
    assert (row["source_path"], row["edge_type"], row["target_path"]) == ("A.md", "part_of", "B.md")


def test_a_second_run_changes_nothing_and_finishes_an_interrupted_one(make_vault, tmp_path):
    plain = {"A?.md": "[[a*]]", "a*.md": "[[Ada]] [[x/A?]]", "x/A?.md": ""}
    copy, _ = round_trip(make_vault(plain | {"Ada.md": typed_note("person:ada", ("uses", "a*"))}), tmp_path)
    whole = files_of(copy)
    assert len(whole) == 4
    for lost in (None, *whole):
        if lost:
            (copy / lost).unlink()
        result = import_rdf(Vault(copy, cache=False), tmp_path / "export.turtle", into=".")
        assert result.created == ((lost,) if lost else ())
        assert files_of(copy) == whole


PATHS = ["Ada.md", "a/Ada.md", "a/b/Été 1.5.md", "2020-01-01.md", "a/it's; 100%.md", "日本.md"]
TRICKY = ["no", "null", "~", "007", "1.10", "1e3", "12", "true", "2020-01-01", "12:30", " a ", "a: b", "# c"]
TRICKY += [
    "---",
    "a\n---\nb\n",
    "a\r\nb",
    "\u2028",
    "a\x85",
    "😀",
    "'\"\\U",
    "*a",
    "<<",
    "=",
    "{{t}}",
    "<a&b>",
]
BARE = [
    "12",
    "-3",
    "1.5",
    "1.10",
    "007",
    "True",
    "no",
    "2020-02-29",
    "2021-02-29",
    "2020-01-01T10:00:00+02:00",
]


class Bare(str):
    """Written without quotes."""


def flow(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{flow(key)}: {flow(inner)}" for key, inner in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(flow, value)) + "]"
    return value if isinstance(value, Bare) else json.dumps(value)


characters = st.characters(exclude_categories=["Cs", "Cc", "Cn"], exclude_characters="[")
texts = st.sampled_from(TRICKY) | st.text(characters, min_size=1, max_size=8)
links = st.sampled_from([path[:-3] for path in PATHS] + ["Missing", "map.png"]).map("[[{}]]".format)
scalars = texts | st.sampled_from(BARE).map(Bare)
keys = st.sampled_from(
    ["content", "handler", "due date", "on", "12", "a.b", "é", "_x0041_", "uses", "valid_from"]
)
values = st.recursive(
    scalars | links,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=6,
)
edges = st.fixed_dictionaries(
    {"type": st.sampled_from(["part_of", "married_to", "made-up", "before"]), "target": links},
    optional={
        **dict.fromkeys(["target_id", "confidence", "start", "end", "note"], scalars),
        "status": st.sampled_from(["current", "deprecated"]),
        "evidence": st.lists(scalars | links, min_size=1, max_size=3),
        "extra": values,
    },
)
kg_blocks = st.fixed_dictionaries(
    {},
    optional={
        "id": st.sampled_from(["person:ada", "org:a/b;c", "concept:é"]) | texts,
        "type": st.sampled_from(["person", "mechanism", "made up"]),
        "status": st.sampled_from(["draft", "deprecated"]),
        "valid_from": scalars,
        "own": values,
    },
)
frontmatters = st.tuples(
    st.fixed_dictionaries(
        {},
        optional={
            "title": texts,
            "aliases": st.lists(texts, max_size=2),
            "tags": st.lists(st.sampled_from(["kg/person", "Été", "a/b", "12"]), max_size=2),
            "kg": kg_blocks,
            "polarity": scalars,
            "related": st.lists(links, max_size=2),
            "relationships": st.lists(edges | links.map("#part_of {}".format), max_size=4),
        },
    ),
    st.dictionaries(keys.filter("valid_from".__ne__), values, max_size=4),
).map(lambda pair: pair[0] | pair[1])


@settings(max_examples=80, phases=[Phase.generate])  # shrinking a vault takes minutes
@given(
    st.dictionaries(st.sampled_from(PATHS), st.tuples(frontmatters, st.lists(links, max_size=2)), min_size=1),
    st.sampled_from(FORMATS),
    st.sampled_from([None, "https://example.org/n/"]),
    st.booleans(),
)
def test_any_vault(notes, format, base, infer):
    with tempfile.TemporaryDirectory() as folder:
        files = {path: f"---\n{flow(front)}\n---\n{' '.join(body)}" for path, (front, body) in notes.items()}
        source = write_files(Path(folder, "source"), files)
        copy, result = round_trip(source, Path(folder), format, base, infer=infer)
        assert (sorted(result.created), result.unmapped) == (sorted(notes), ())
        back, meant = meaning(copy), meaning(source)
        assert back.keys() == meant.keys()
        for note in meant:
            assert not back[note] - meant[note] and not meant[note] - back[note]
