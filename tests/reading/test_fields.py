"""Inline fields, and the typed edges that an ordinary vault's fields make."""

import pytest

from kg2rdf import Kg2rdfError, Vault
from kg2rdf.core.notes.body import parse_body
from tests.reading.support import findings, read


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Due date:: next week ", [("Due date", "next week")]),
        ("k::v::w", [("k", "v::w")]),
        ("a [k:: v] b (l:: f(x)) [m:: [[N]]]", [("k", "v"), ("l", "f(x)"), ("m", "[[N]]")]),
        ("[k:: v](l:: w)", [("k", "v"), ("l", "w")]),
        ("- [x] done [when:: now]", [("when", "now")]),
        ("größe:: `a`", [("größe", "`a`")]),
        ("k:: [t](https://example.org)", [("k", "[t](https://example.org)")]),
        ("k::", []),
        ("k: v", []),
        (":: v", []),
        ("`k:: v`", []),
        ("[[a::b]]", []),
        ("see [std::vec](https://example.org)", []),
        ("https://example.org/a::b", []),
    ],
)
def test_inline_fields(text, expected):
    assert [(field.key, field.value) for field in parse_body(text).fields] == expected


def test_an_inline_field_is_a_field_like_one_in_frontmatter(make_vault):
    values = {"n": "12", "day": "2031-02-28", "ok": "true", "v": "1.10", "a b": "text"}
    yaml, inline = ("".join(f"{k}{colon} {v}\n" for k, v in values.items()) for colon in (":", "::"))
    first = read(make_vault({"a.md": f'---\n{yaml}to: "[[B]]"\n---\n'}, "one")).triples
    second = read(make_vault({"a.md": f"{inline}to:: [[B]]"}, "two")).triples
    fields = [{triple for triple in triples if ":field#" in triple[1]} for triples in (first, second)]
    assert fields[0] == fields[1]
    assert len(fields[0]) == 6


EDGES = [
    '---\npart_of: "[[B]]"\n---',
    '---\npart_of: ["[[B#Top|b]]"]\n---',
    '---\nPart-of: "[b](B.md)"\n---',
    '---\nup: "[[B]]"\n---',
    "part_of:: [[B]]",
    "Up::[[B]]",
    "It is [part_of:: [[B]]].",
    "It is (part of:: [[B|b]]).",
    *(f"{start} part_of:: [[B]]" for start in ("-", "1.", "> -", "- [ ]", "##")),
    *(f"{key} [[B]]" for key in ("**part_of**::", "**part_of::**", "_part_of_::", "==part_of==::")),
    *(f"part_of:: [[B]]{end}" for end in (",", " ^b1", " <!-- why -->")),
    "%% part_of:: [[B]] %%",
]


def test_every_way_to_write_an_edge(make_vault):
    notes = {f"{number}.md": text for number, text in enumerate(EDGES)}
    root = make_vault(notes | {"B.md": "# Top", "kg2rdf.toml": '[edge_keys]\nup = "part_of"\n'})
    assert {notes[source] for source, target in read(root).edges("part_of") if target == "B.md"} == set(EDGES)
    assert findings(root, links=True) == []


def test_a_title_is_an_edge_only_where_it_is_not_text(make_vault):
    notes = {"A.md": '---\ntitle: ["[[B]]"]\n---\n', "B.md": '---\ntitle: "[[A]]"\n---\n'}
    root = make_vault(notes | {"kg2rdf.toml": '[edge_keys]\ntitle = "part_of"\n'})
    assert list(read(root).edges("part_of")) == [("A.md", "B.md")]


def test_what_makes_no_edge(make_vault):
    texts = [
        "part_of:: B",
        "part_of:: perhaps [[B]]",
        "`part_of:: [[B]]`",
        "up:: [[B]]",
        "part_of: [[B]]",
        "---\npart_of: B\n---",
        '---\nmeta:\n  part_of: "[[B]]"\n---',
    ]
    root = make_vault({f"{number}.md": text for number, text in enumerate(texts)} | {"B.md": ""})
    assert read(root).edges("part_of") == set()


def test_an_alias_of_an_edge_type_and_several_targets(make_vault):
    ontology = "edges:\n  in_group: {aliases: [belongs]}\n"
    root = make_vault({"a.md": "belongs:: [[B]], [[C]]", "B.md": "", "edge-ontology.yaml": ontology})
    assert read(root).edges("in_group") == {("a.md", "B.md"), ("a.md", "?C")}


def test_a_plain_vault_is_reasoned_over(make_vault, engine):
    root = make_vault({"a.md": "part_of:: [[b]]", "b.md": '---\npart_of: "[[c]]"\n---', "c.md": ""})
    assert read(root, infer=True, engine=engine).edges("has_part") == {
        ("b.md", "a.md"),
        ("c.md", "b.md"),
        ("c.md", "a.md"),
    }


@pytest.mark.parametrize(
    ("config", "hint"), [('[edge_keys]\nup = "partof"', '"part_of"'), ('\nup = "part_of"', "[edge_keys]")]
)
def test_a_wrong_mapping_names_its_line(make_vault, config, hint):
    with pytest.raises(Kg2rdfError) as error:
        Vault(make_vault({"kg2rdf.toml": config})).validate()
    assert error.value.line == 2
    assert hint in error.value.message
