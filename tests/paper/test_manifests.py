"""Sections in files of their own, and the entries of a manifest that cannot be followed."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kg2rdf import paper
from tests.paper.books import layout, measured, names_in, snapshot, write_folio, write_markdown
from tests.paper.test_properties import SMALL, books
from tests.paper.test_readers import faults
from tests.support import write_files

BOOK = 'export default paper({ chapters: [chapterRef({ dir: "ch" })] });'


def block(label, *uses, depth=1):
    schema = "../" * (depth + 1) + "schema"
    return f"import {{ lemma }} from '{schema}';\nexport default lemma({{ label: '{label}', uses: {list(uses)} }});\n"


def chapter(*sections):
    return "export default chapter({ sections: [\n" + ",\n".join(sections) + "] });"


def section(*names, more=""):
    return f"section({{ title: 'S', blocks: {list(names)}{more} }})"


def out_of_a_section():
    """P1 takes d out of a section's folder, where its import has one more step to go."""
    return {
        "book.ts": BOOK,
        "ch/ch.ts": chapter(section(*"abc"), "sectionRef({ name: 's' })"),
        **{f"ch/{name}.ts": block(name, "d") for name in "abc"},
        "ch/s/s.ts": f"export default {section('d', 'e')};",
        "ch/s/d.ts": block("d", depth=2),
        "ch/s/d.md": "The text.",
        "ch/s/e.ts": block("e", depth=2),
    }


def test_a_move_mends_the_imports_of_the_block(make_vault):
    files = out_of_a_section()
    files["ch/s/d.ts"] = "export * from '..';\n" + files["ch/s/d.ts"]
    for path, name in (("ch/s/e.ts", "./d.js"), ("ch/s/s.ts", "./d"), ("ch/a.ts", "./s/d")):
        files[path] = f"import d from '{name}';\n{files[path]}"
    paper.apply(folder := make_vault(files), ["P1"])
    after = {path: data.decode().split("'")[1] for path, data in snapshot(folder).items() if b"from" in data}
    assert [after[f"ch/{name}.ts"] for name in ("d", "s/e", "s/s", "a")] == [".", "../d.js", "../d", "./d"]


def test_every_way_to_refer_to_a_section(make_vault):
    files = {
        "book.ts": "export default paper({ chapters: [chapterRef({ dir: 'ch', uri: './ch/main.ts' })] });",
        "ch/main.ts": chapter(
            "sectionRef({ name: 's/' })",
            "{ name: 't', uri: './far/away.ts' }",
            section("f", more=", subsections: [sectionRef({ name: 'v' })]"),
        ),
        "ch/s/s.ts": "export default " + section("a", "b", more=", subsections: [sectionRef({ name: 'u' })]"),
        "ch/s/u/u.ts": "export default { subsections: [{ blocks: ['c'] }] }",
        "ch/far/away.ts": f"export default {section('d', 'e')}",
        "ch/v/v.ts": f"export default {section('v')}",
        **{f"ch/{path}.ts": block(path[-1]) for path in ("s/a", "b", "s/u/c", "far/d", "far/e", "f", "v")},
    }
    analysis = paper.analyze(make_vault(files))
    assert not analysis.problems and layout(analysis) == [[list("abc"), list("de"), list("fv")]]
    assert [part.path for part in analysis.chapters[0].sections] == [
        "ch/s/s.ts",
        "ch/far/away.ts",
        "ch/main.ts",
    ]


def test_faults_in_a_section_are_named_where_they_are(make_vault):
    again = ", subsections: [\nsectionRef({ name: 's', uri: './s.ts' }), ...more]"
    files = {
        "book.ts": BOOK,
        "ch/ch.ts": chapter("sectionRef({ name: 's' })"),
        "ch/s/s.ts": "export default " + section("a", "gone", more=again),
        "ch/s/a.ts": block("a"),
        "ch/s/extra.ts": block("extra"),
    }
    assert sorted(faults(paper.analyze(make_vault(files)))) == [
        ("listed-twice", "ch/s/s.ts", 2),
        ("missing-file", "ch/s/s.ts", 1),
        ("unlisted-block", "ch/s/extra.ts", 2),
        ("unparsable", "ch/s/s.ts", 2),
    ]


STRANGE = [
    "...more",
    "imported",
    "make()",
    "make({ title: 'T' })",
    "on ? x : y",
    "list.map(f)",
    "{ file: 'x' }",
]
SECTIONS = [
    *STRANGE,
    "'name'",
    "sectionRef('s')",
    "sectionRef({})",
    "sectionRef({ name: 'gone' })",
    "sectionRef({ name: 's', uri: 'https://example.org/s.ts' })",
    "section({ ...rest })",
    "section({ [key]: ['x'] })",
    "section({ get blocks() { return ['x'] } })",
]
LISTS = {
    "chapters": ("book.ts", BOOK.replace("})]", "}),\n%s]")),
    "sections": ("ch/ch.ts", chapter("%s")),
    "subsections": ("ch/ch.ts", "export default chapter({ sections: [{ subsections: [\n%s] }] })"),
    "blocks": ("ch/ch.ts", "export default chapter({ sections: [{ blocks: [\n%s] }] })"),
}


@pytest.mark.parametrize("name", LISTS)
def test_an_entry_that_is_not_understood_is_named(tmp_path, name):
    path, text = LISTS[name]
    for entry in SECTIONS:
        write_files(tmp_path, {"book.ts": BOOK, "ch/ch.ts": chapter(), path: text % entry})
        assert {fault[1:] for fault in faults(paper.analyze(tmp_path))} == {(path, 2)}, entry


def test_a_list_that_is_changed_later_is_named(make_vault):
    manifest = "const blocks = [];\nblocks.push('a');\nexport default chapter({ blocks });"
    assert faults(paper.analyze(make_vault({"book.ts": BOOK, "ch/ch.ts": manifest}))) == [
        ("unparsable", "ch/ch.ts", 2)
    ]


def test_a_block_leaves_a_sections_folder_with_its_import_kept_right(make_vault):
    folder = make_vault(out_of_a_section())
    diff = paper.apply(folder, ["P1"], dry_run=True).diff
    assert "rename to ch/d.ts\n--- a/ch/s/d.ts\n+++ b/ch/d.ts\n" in diff
    paper.apply(folder, ["P1"])
    files = snapshot(folder)
    assert (files["ch/d.ts"], files["ch/d.md"]) == (block("d").encode(), b"The text.")
    assert {path for path in files if path.startswith("ch/s/")} == {"ch/s/s.ts", "ch/s/e.ts"}
    assert layout(paper.analyze(folder)) == [[list("dabc"), ["e"]]]


def test_every_proposal_is_right_with_sections_in_their_own_folders():
    depths = set()

    @settings(max_examples=12)
    @given(books(), st.randoms(use_true_random=True))
    def holds(book, random):
        chapters, uses, _ = book
        with tempfile.TemporaryDirectory() as scratch:
            files = {"book.ts": (write_folio(Path(scratch, "plain"), chapters, uses) / "book.ts").read_text()}

            def listed(folder, names, may_nest=True):
                name, own_file = f"s{len(files)}", random.random() < 0.5
                folder += f"/{name}" * own_file
                files[f"{folder}/{name}.txt"] = ""
                own, rest = (names[:2], names[2:]) if may_nest and random.random() < 0.5 else (names, [])
                files.update(
                    {f"{folder}/{n}.ts": block(n, *uses[n], depth=folder.count("/") + 1) for n in own}
                )
                text = section(*own, more=f", subsections: [{listed(folder, rest, False)}]" if rest else "")
                if own_file:
                    files[f"{folder}/{name}.ts"] = f"export default {text}"
                return f"sectionRef({{ name: '{name}' }})" if own_file else text

            for number, sections in enumerate(chapters):
                files[f"c{number}/c{number}.ts"] = chapter(
                    *(listed(f"c{number}", names) for names in sections)
                )
            analysis = paper.analyze(
                write_files(Path(scratch, "old"), files), proposals=True, thresholds=SMALL
            )
            assert not analysis.problems and names_in(layout(analysis)) == names_in(chapters)
            for number, chosen in enumerate([*([one] for one in analysis.proposals), analysis.proposals]):
                after = paper.apply(folder := write_files(Path(scratch, str(number)), files), chosen).after
                result = paper.analyze(folder)
                assert not result.problems
                assert measured(names_in(layout(result)), uses) == (after.energy, after.forward_references)
                for name, found in result.paper.blocks.items():
                    assert (folder / found.path).read_text() == block(
                        name, *uses[name], depth=found.path.count("/")
                    )
                depths.update(new.count("/") - old.count("/") for one in chosen for old, new in one.files)

    holds()
    assert {-1, 1} <= depths


@pytest.mark.parametrize(
    "line",
    [
        "![[part]]",
        "  - [[part]]",
        "> - [Part](part.md)",
        "{{#include part.md}}",
        "{{< include part.md >}}",
        '--8<-- "part.md"',
        "- [Part](https://example.org/part)",
        "- [Part][reference]",
    ],
)
def test_what_a_markdown_manifest_brings_in_otherwise_is_named(tmp_path, line):
    manifest = (write_markdown(tmp_path, [[["a"]]], {}) / "book.md").read_text()
    harmless = f"\nSee [[part]].\n\n![[picture.png]]\n\n```\n{line}\n```\n%%\n{line}\n%%\n"
    write_files(tmp_path, {"part.md": "Words.", "book.md": f"{manifest}{line}\n{harmless}"})
    assert faults(paper.analyze(tmp_path)) == [("not-followed", "book.md", manifest.count("\n") + 1)]
