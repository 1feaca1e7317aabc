"""`rename` of attachments and folders, in canvases, bases and queries, and what it lists or refuses."""

import os
import subprocess
from unittest import mock

import pytest

from kg2rdf import Kg2rdfError, editing
from kg2rdf.editing import leftovers, renaming
from tests.editing.vaults import contents, links, note, opened, text
from tests.support import copy_vault, kg2rdf, program, shared

TEMPLATES = {".obsidian/templates.json": '{"folder": "T"}'}
CARD = '{"nodes":[{"id":"1","type":"file","file":"%s"}]}'


def rename(root, old, new, **options):
    return editing.rename(opened(root), old, new, **options)


def places(result):
    """Those that its notices list."""
    return sorted(place for notice in result.notices for place in notice.rpartition(": ")[2][:-1].split(", "))


def fenced(language, code):
    return f"```{language}\n{code}\n```\n"


@pytest.mark.parametrize(
    ("old", "new", "moved"),
    [
        ("k.svg", "pics/kiln", ("pics/k.svg", "pics/kiln.svg")),
        ("pics/k.svg", "k.png", ("pics/k.svg", "k.png")),
        ("K.svg", "a/", ("pics/k.svg", "a/k.svg")),
        ("pics", "new/", ("pics", "new")),
        ("pics/", "a/", ("pics", "a/pics")),
        ("pics", "Pics", ("pics", "Pics")),
        ("a", "b", ("x/a.md", "b.md")),
        ("a/", "b", ("a", "b")),
    ],
)
def test_what_the_arguments_mean(make_vault, old, new, moved):
    root = make_vault({"pics/k.svg": "", "a/N.md": "", "x/a.md": ""})
    assert rename(root, old, new).moved == moved
    assert (root / moved[1]).exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("a/c.png", "b/c.png", "exists already"),
        ("a/c.png", "B/C.png", "exists already"),
        ("c.png", "d.png", "several files"),
        ("a/c.pgn", "d.png", 'Did you mean "a/c.png"'),
        ("a/c.png", "c.md", "would become a note"),
        ("M.canvas", "M.json", "no longer be a canvas"),
        ("a", "b", "end it with a slash"),
        ("a", "a/x", "into itself"),
        ("a", "x.md", "is a folder"),
        ("a", "../a2", "outside the vault"),
        ("a", ".hidden", "leaves this place out"),
        ("a", "skip", "would leave this out"),
        ("./", "x", "the vault itself"),
        ("../", "x", "outside the vault"),
        (".obsidian", "x", "leaves it out"),
        ("nowhere/", "x", "No folder"),
        ("Nope", "b/", "No note"),
        ("Dead", "N.md", "No note"),
        ("a\0", "x", "No note"),
        ("a", "x\0", "null character"),
        ("N", "50%% off", "start a comment"),
    ],
)
def test_bad_arguments_change_nothing(make_vault, tmp_path, old, new, message):
    files = {"a/c.png": "", "b/c.png": "", "M.canvas": "", "N.md": "[[a/c.png]] [[Dead]]"}
    root = make_vault(files | TEMPLATES | {"kg2rdf.toml": 'exclude = ["skip/*.png"]'})
    before = contents(tmp_path)
    with pytest.raises(Kg2rdfError, match=message):
        rename(root, old, new)
    assert contents(tmp_path) == before


def test_a_second_run_does_not_go_on_to_the_folder_of_the_same_name(make_vault):
    root = make_vault({"x/Clips.md": "", "Clips/A.md": ""})
    assert "For the folder, write Clips/" in rename(root, "Clips", "Web").notices[0]
    with pytest.raises(Kg2rdfError, match="To move the folder, write Clips/"):
        rename(root, "Clips", "Web")
    assert sorted(contents(root)) == ["Clips/A.md", "Web.md"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('filters: link("Old")  # Old', "filters: 'link(\"It''s \\\"a\\\": b\")'  # Old"),
        ("filters: \"link('Old')\"", 'filters: "link(\'It\\\\\'s \\"a\\": b\')"'),
        ("filters: |\n  a ==\n  [[Old|x]]\n", 'filters: |\n  a ==\n  [[It\'s "a": b|x]]\n'),
        ("a: &x '[[Old]]'\nb: *x", "a: &x '[[It''s \"a\": b]]'\nb: *x"),
        ("a: [[Old]]", "a: '[[It''s \"a\": b]]'"),
    ],
)
def test_a_base_gets_the_quoting_that_a_name_needs(make_vault, before, after):
    root = make_vault({"Old.md": "", "B.base": before})
    assert rename(root, "Old", 'It\'s "a": b').changed == ["B.base"]
    assert text(root, "B.base") == after


def test_a_canvas_keeps_its_encoding_and_escapes(make_vault):
    canvas = (
        '\ufeff{"nodes":[\r\n{"id":"1","type":"file","file":"a\\/Old.md","x":1.50},\r\n'
        '{"id":"2","type":"text","text":"\\ud83d\\ude00 `[[Old]]`\\n[[\\u004fld]]'
        '\\n```dataview\\nLIST FROM [[Old]]\\n```"}]}'
    )
    root = make_vault({"a/Old.md": "", "M.canvas": canvas})
    assert places(rename(root, "Old", 'b/N "1"')) == ["M.canvas:3"]
    for old, new in (
        ("a\\/Old", 'b/N \\"1\\"'),
        ("\\u004fld", 'N \\"1\\"'),
        ("FROM [[Old", 'FROM [[N \\"1\\"'),
    ):
        canvas = canvas.replace(old, new)
    assert text(root, "M.canvas") == canvas


def test_the_sources_of_a_dataview_query(make_vault):
    query = 'TABLE "a" from "a/b/" or -"a/N" or "a/N.md" or "ab" or csv("a/t.csv")\nWHERE x = "a"\nor file.folder = "a"'
    root = make_vault({"a/N.md": "", "a/t.csv": "", "ab/M.md": "", "Q.md": fenced("dataview", query)})
    assert not rename(root, "a", "z").notices
    assert text(root, "Q.md") == fenced("dataview", query.replace('"a/', '"z/').replace('r = "a', 'r = "z'))
    rename(root, "N", "ab.md")
    assert '-"ab.md" or "ab.md" or "ab" ' in text(root, "Q.md")


def test_links_to_what_the_vault_does_not_list(make_vault):
    page = "[a]({0}../out.txt) [b]({0}skip/S.md) [c]({0}docs/) [d]({0}gone.md)"
    files = {
        "a/A.md": page.format("../"),
        "skip/S.md": "",
        "docs/D.md": "",
        "kg2rdf.toml": 'exclude = ["skip"]',
    }
    root = make_vault(files)
    (root.parent / "out.txt").touch()
    rename(root, "A", "a/b/")
    rename(root, "docs", "manual")
    expected = page.format("../../").replace("docs", "manual").replace("../../gone", "../gone")
    assert text(root, "a/b/A.md") == expected


@pytest.mark.parametrize(
    "head",
    [
        "a: {{date}}\nup: '[[Old]]'\n",
        "<% if (x) { %>\nup: [[Old]]\n<% } %>\n",
        "{{a}}\n- [[Old]] {{b}}\n c: d\n",
    ],
)
def test_a_template_whose_frontmatter_is_no_yaml(make_vault, head):
    root = make_vault(TEMPLATES | {"Old.md": "", "T/A.md": note(head, "[[Old]]")})
    assert not rename(root, "Old", "New").skipped
    assert text(root, "T/A.md").replace('"', "") == note(head, "[[Old]]").replace("Old", "New")


def test_what_is_not_rewritten_is_listed(make_vault):
    mentions = {
        "js.md": "Old.\n\n" + fenced("dataviewjs", 'const Old = 1\ndv.page("Old")'),
        "inline.md": "`$= dv.page('a/Old').x`",
        "templater.md": '<% tp.file.find_tfile("Old") %>',
        "sparql.md": fenced("sparql", "ASK { <urn:kg2rdf:note/a/Old> ?p ?o }"),
        "dql.md": fenced("dataview", 'LIST\nWHERE file.name = "Old"'),
        "code.md": fenced("mermaid", "[[Old]]") + "<!-- [t](a/Old.md) -->\n<obsidian://open?file=Old>",
        "value.md": note("source: a/Old.md\n"),
        "B.base": 'filters:\n  and:\n    - status == "Old"\n    - file.name == "Old"\nviews:\n  - name: Old',
        "skip/S.md": "Old\n[[Old]]",
        "skip/S.canvas": '{"nodes":[{"id":"1","type":"file","file":"a/Old.md"}]}',
        "site.html": '<a href="a/Old.md">Old</a>',
        "kg2rdf.toml": '# "Old"\nexclude = ["skip"]\n[analyze]\nx = "a/Old.md"',
        ".obsidian/bookmarks.json": '{"items": [{"path": "a/Old.md"}]}',
    }
    words = {
        "prose.md": note("status: Old\n", 'Old, "Old", Old/new, [[My Old]], [[b/Old]], b/Old.md, Older.md, '),
        "links.md": "[Old.md](a/Old.md) https://example.org/a/Old.md",
        "skip/P.md": "Old",
        "data.json": '["Old"]',
        ".obsidian/workspace.json": '["a/Old.md"]',
    }
    root = make_vault({"a/Old.md": note("cover: ./c.png\n"), "a/c.png": ""} | mentions | words)
    result = rename(root, "Old", "New")
    assert places(result) == [
        *(
            ".obsidian/bookmarks.json:1",
            "B.base:4",
            "New.md:2",
            "code.md:2",
            "code.md:4",
            "code.md:5",
            "dql.md:3",
        ),
        *("inline.md:1", "js.md:5", "kg2rdf.toml:4", "site.html:1", "skip/S.canvas:1", "skip/S.md:2"),
        *("sparql.md:2", "templater.md:1", "value.md:2"),
    ]
    assert result.changed == ["links.md"]


def test_what_names_a_moved_folder_is_listed(make_vault):
    files = {
        "T/A.md": "[[A]]",
        "T/own/P.md": "",
        "js.md": fenced("dataviewjs", "dv.pages('\"T\"')"),
        "prose.md": 'T, "T", T/shirt, [[T]] and\nT/A.md',
        "B.base": 'filters: file.path.startsWith("T/")',
        "kg2rdf.toml": 'exclude = ["T/own"]',
        "edge-ontology.yaml": "node_types:\n  t:\n    description: T\n    match: {folder: T/none}\n",
    }
    assert places(rename(make_vault(files | TEMPLATES), "T", "x/U")) == [
        *(".obsidian/templates.json:1", "B.base:1", "edge-ontology.yaml:4", "js.md:2", "kg2rdf.toml:1"),
        *("prose.md:2", "x/U/own/P.md"),
    ]


@pytest.mark.parametrize(
    ("name", "broken"), [("M.canvas", '{"nodes":[\n{"file":"%s.md"'), ("B.base", 'a: b\n\t- link("%s")')]
)
def test_a_canvas_or_base_that_does_not_parse_is_named_and_left(make_vault, name, broken):
    files = {name: broken % "Old", "other/" + name: broken % "Other"}
    root = make_vault(files | {"Old.md": ""})
    (notice,) = rename(root, "Old", "New").notices
    assert notice.startswith(f"{name}:2: This is not rewritten")
    assert contents(root) == {path: data.encode() for path, data in (files | {"New.md": ""}).items()}


@pytest.mark.parametrize("fault", ["read-only", "read-only canvas", "frontmatter", "too large"])
def test_nothing_changes_until_every_reference_can_be_rewritten(make_vault, monkeypatch, fault):
    name, good = "S.md", note('up: "[[Old]]"\n')
    if "canvas" in fault:
        name, good = "S.canvas", '{"nodes":[{"id":"1","type":"file","file":"Old.md"}]}'
    bad = {"frontmatter": note("up: [[Old]] x\n"), "too large": good + "x" * 500}.get(fault, good)
    others = {
        "Old.md": "",
        "A.md": "[[Old]]",
        "Big.md": "Old " * 200,
        "kg2rdf.toml": "[limits]\nnote_bytes = 400",
    }
    root = make_vault(others | {name: bad})
    if "read-only" in fault:  # permissions do not bind root
        monkeypatch.setattr(os, "access", lambda path, _: not os.fsdecode(path).endswith(name))
    before = contents(root)
    result = rename(root, "Old", "New")
    assert ([one.path for one in result.skipped], result.moved, contents(root)) == ([name], None, before)
    if fault == "too large":
        done = kg2rdf("rename", "Old", "New", "--no-cache", cwd=root)
        assert done.returncode == 1 and "Nothing is changed" in done.stderr
    monkeypatch.undo()
    (root / name).write_text(good)
    assert rename(root, "Old", "New").changed == ["A.md", name]


def test_a_run_that_is_cut_short_does_not_follow_a_link_to_a_namesake(make_vault):
    files = {"x/a/Old.md": "![](../img/c.png)", "x/img/c.png": "", "img/c.png": ""}
    root = make_vault(files)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(renaming, "move", lambda *_, **__: None)
        rename(root, "Old", "x/a/b/New.md")
    assert not rename(root, "Old", "x/a/b/New.md").changed
    assert text(root, "x/a/b/New.md") == "![](../../../x/img/c.png)"
    assert "earlier run" in rename(root, "Old", "x/a/b/New.md").notices[0]


@pytest.mark.parametrize(
    ("symlinks", "old", "broken"),
    [
        ({"S.md": "a/N.md"}, "a/N.md", "S.md"),
        ({"S.md": "ROOT/a/N.md"}, "a/", "S.md"),
        ({"b": "a"}, "a/", "b"),
        ({"b": "a", "S.png": "b/c.png"}, "a/c.png", "S.png"),
        ({"a/S.md": "../Top.md"}, "a/", "a/S.md"),
        ({"a/S.md": "N.md", "a/T.md": "ROOT/Top.md", "dead.md": "a/none.md"}, "a/", None),
    ],
)
def test_a_move_that_would_break_a_symlink_is_refused(make_vault, symlinks, old, broken):
    root = make_vault({"a/N.md": "", "a/c.png": "", "Top.md": ""})
    for name, target in symlinks.items():
        (root / name).symlink_to(target.replace("ROOT", str(root)))
    if broken:
        with pytest.raises(Kg2rdfError, match=f"1 symlink: {broken}"):
            rename(root, old, "x/y")
    else:
        rename(root, old, "x/y")
        assert (root / "x/y/S.md").exists() and (root / "x/y/T.md").exists()
    assert (root / old).exists() == bool(broken)


def test_an_excluded_symlink_is_listed(make_vault):
    root = make_vault({"N.md": "", "skip/x": "", "kg2rdf.toml": 'exclude = ["skip"]'})
    (root / "skip/S.md").symlink_to("../N.md")
    assert places(rename(root, "N", "M")) == ["skip/S.md"]


def test_the_dry_run_of_a_folder_is_a_patch(make_vault):
    files = {"a/N.md": "[t](../T.md)\n", "a/c.png": b"\x89\0", "a/.keep": "x", "T.md": "![[a/c.png]]\n"}
    files["B.base"] = 'filters: file.inFolder("a")\n'
    root, twin = make_vault(files), make_vault(files, "twin")
    subprocess.run(
        [program("git"), "apply"],
        input=rename(root, "a", "x/y", dry_run=True).diff.encode(),
        cwd=twin,
        check=True,
    )
    assert rename(root, "a", "x/y").changed == ["B.base", "T.md", "x/y/N.md"]
    assert contents(root) == contents(twin)


def test_a_real_vault_there_and_back(tmp_path):
    root = copy_vault(shared("data", "vaults", "kepano"), tmp_path / "kepano")
    before = contents(root)
    assert "Templates/Bases/Books.base" in rename(root, "Books", "Library.md").changed
    assert ".obsidian/templates.json:2" in places(rename(root, "Templates/", "Forms"))
    rename(root, "Forms/", "Templates")
    rename(root, "Library", "Categories/Books")
    assert contents(root) == before


@pytest.mark.parametrize(
    ("old", "new", "before", "after"),
    [
        ("i/a.png", "i/b c.png", "![](i/a.png?raw=true#dark)", "![](i/b%20c.png?raw=true#dark)"),
        ("i/é.png", "i/è.png", "![](i/%C3%A9.png?a=%C3%A9&amp;b)", "![](i/%C3%A8.png?a=%C3%A9&amp;b)"),
        ("i", "j", "![r]\n\n[r]: i/a.png?raw=true", "![r]\n\n[r]: j/a.png?raw=true"),
        ("i/N.md", "i/M.md", "[n](i/N.md?plain=1)", "[n](i/M.md?plain=1)"),
    ],
)
def test_a_link_keeps_its_query(make_vault, old, new, before, after):
    root = make_vault({"A.md": before, "i/a.png": "", "i/é.png": "", "i/N.md": ""})
    rename(root, old, new)
    assert (root / "A.md").read_text(encoding="utf-8") == after


@pytest.mark.parametrize(
    ("old", "new", "name", "before", "after"),
    [
        ("a/b/Café (1).md", "a/b/N.md", "S.md", "[[b/Café (1)]]", "[[b/N]]"),
        ("a/", "z", "S.md", "[[a/B/café (1)]]", "[[z/B/café (1)]]"),
        ("a/", "z", "S.md", "[t](a/b/Cafe%CC%81%20(1).md)", "[t](z/b/Cafe%CC%81%20(1).md)"),
        ("a/", "z", "S.md", note('u: "[[a/b/Caf\\xE9 (1)]]"\n'), note('u: "[[z/b/Caf\\xE9 (1)]]"\n')),
        ("a/", "x/a", "M.canvas", CARD % "a\\/b\\/Cafe\\u0301 (1).md", CARD % "x/a\\/b\\/Cafe\\u0301 (1).md"),
        ("a/b/Café (1).md", "a/b/A, B.md", "B.base", 'a: link("Café (1)")', 'a: link("A, B")'),
    ],
)
def test_a_spelling_stays_and_so_comes_back(make_vault, old, new, name, before, after):
    root = make_vault({"a/b/Café (1).md": "", name: before})
    rename(root, old, new)
    assert text(root, name) == after
    rename(root, new, old.rstrip("/"))
    assert text(root, name) == before


def test_a_part_with_a_colon_is_encoded_once_it_comes_first(make_vault):
    root = make_vault({"a/b:c.md": "", "S.md": "[t](a/b:c.md)"})
    rename(root, "a/b:c.md", "b:c.md")
    assert text(root, "S.md") == "[t](b%3Ac.md)"


def test_a_comma_needs_quotes_in_a_flow_list_of_a_base(make_vault):
    root = make_vault({"Old.md": "", "B.base": 'a: [link("Old"), b]'})
    rename(root, "Old", "A, B")
    assert text(root, "B.base") == """a: ['link("A, B")', b]"""


def test_a_note_whose_name_ends_in_md(make_vault):
    root = make_vault({"Old.md.md": "", "S.md": "[[Old.md]]"})
    rename(root, "Old.md.md", "New.md")
    assert links(root) == {("S.md", "New.md")}


def test_a_name_without_brackets_under_related(make_vault):
    root = make_vault({"Old.md": "", "S.md": note("related: [Old, Older, {a: Old}]\ntags: [Old]\n")})
    rename(root, "Old", "A, B")
    assert text(root, "S.md") == note('related: ["A, B", Older, {a: Old}]\ntags: [Old]\n')


def test_a_link_by_way_of_a_symlinked_folder(make_vault):
    root = make_vault({"a/c.png": "", "a/x/c.png": "", "S.md": "![](b/c.png) ![](b/x/c.png)"})
    (root / "b").symlink_to("a")
    rename(root, "a/c.png", "a/d.png")
    assert text(root, "S.md") == "![](a/d.png) ![](b/x/c.png)"


@pytest.mark.parametrize(("old", "new"), [("x/", "Plans"), ("N", "Plans/")])
def test_a_source_that_a_new_folder_takes_over_is_named(make_vault, old, new):
    root = make_vault({"Plans.md": "", "x/N.md": "", "Q.md": fenced("dataview", 'TASK FROM "Plans"')})
    (notice,) = rename(root, old, new).notices
    assert notice.startswith('Q.md: The link to "Plans" is not rewritten')


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        ("S.md", note("up: '[[Old]]'\nup: '[[Old]] x'\n"), 2),
        ("S.md", note("a: b\n# up: [[Old]]\n"), 3),
        ("S.md", note("'[[Old]]': 3\n"), 2),
        ("S.md", fenced("dataview", 'LIST WHERE contains(string(file.outlinks), "Old")'), 2),
        ("Large.md", fenced("dataviewjs", 'dv.page("Old")') + "x" * 200, 2),
        ("skip/Large.md", "[[Old]]" + "x" * 200, 1),
        ("page.mdx", "[t](Old.md)", 1),
    ],
)
def test_a_mention_is_listed_wherever_it_is(make_vault, name, content, line):
    settings = 'exclude = ["skip"]\n[limits]\nnote_bytes = 200'
    root = make_vault({"Old.md": "", name: content, "kg2rdf.toml": settings})
    assert places(rename(root, "Old", "New")) == [f"{name}:{line}"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("N.md", note("cover: img/c.png\nfrom_root: a/img/c.png\nversion: 1.2\nup: '[[img/c.png]]'\n")),
        ("p.html", '<a href="https://example.org/img/c.png">\n<img src="img/c.png">'),
        ("s.css", "a { b: url(gone.png) }\na { b: url(../a/img/c.png) }"),
    ],
)
def test_a_moved_file_has_its_relative_paths_listed(make_vault, name, content):
    root = make_vault({f"a/{name}": content, "a/img/c.png": ""})
    assert places(rename(root, f"a/{name}", name)) == [f"{name}:2"]


def test_a_folder_that_moves_with_its_pictures_has_none_listed(make_vault):
    root = make_vault({"a/N.md": note("cover: ./img/c.png\n"), "a/img/c.png": ""})
    assert not rename(root, "a/", "x/y").notices


def test_a_base_that_does_not_parse_is_named_whatever_its_quotes(make_vault):
    root = make_vault({"It's.md": "", "B.base": "a: b: c\nd: 'link(\"It''s\")'"})
    assert rename(root, "It's", "New").notices[0].startswith("B.base:1: This is not rewritten")


def test_a_folder_that_cannot_be_listed_is_named(make_vault, monkeypatch):
    def scandir(path, scandir=os.scandir):  # permissions do not bind root
        if os.fsdecode(path).rstrip("/").endswith("/closed"):
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    root = make_vault({"Old.md": "", "closed/S.md": "[[Old]]"})
    monkeypatch.setattr(os, "scandir", scandir)
    assert places(rename(root, "Old", "New")) == ["closed/"]


def test_a_note_too_large_to_have_its_value_rewritten_stops_the_move(make_vault):
    files = {
        "edge-ontology.yaml": "node_types:\n  b:\n    match: {folder: b}\n    fields:\n"
        "      author: {kind: link, by: file.name}\n",
        "kg2rdf.toml": "[limits]\nnote_bytes = 200",
        "b/S.md": note("author: Old\n", "x" * 200),
    }
    result = rename(make_vault(files | {"Old.md": ""}), "Old", "New")
    assert ([one.path for one in result.skipped], result.moved) == (["b/S.md"], None)


def test_a_move_that_fails_after_the_links_were_written_says_so(make_vault, monkeypatch):
    def taken_meanwhile(root, old, new, *, dry_run, move=renaming.move):
        if not dry_run:
            (root / new).write_text("theirs")
        move(root, old, new, dry_run=dry_run)

    root = make_vault({"Old.md": "", "S.md": "[[Old]]"})
    monkeypatch.setattr(renaming, "move", taken_meanwhile)
    result = rename(root, "Old", "New")
    assert (result.moved, result.changed, text(root, "New.md")) == (None, ["S.md"], "theirs")
    assert "exists already" in result.skipped[0].reason and "is not moved" in result.notices[-1]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="The system has no named pipes.")
def test_a_pipe_is_not_searched(make_vault):
    root = make_vault({"Old.md": ""})
    os.mkfifo(root / "pipe.json")
    assert rename(root, "Old", "New").moved


def test_a_moved_folder_changes_which_namesake_a_bare_name_means(make_vault):
    root = make_vault({"near/N.md": "", "far/away/N.md": "", "S.md": "[[N]]"})
    rename(root, "near/", "x/y/z")
    assert text(root, "S.md") == "[[x/y/z/N]]"


@pytest.mark.parametrize(
    ("old", "moved"),
    [
        ("./index.md", "a/index.md"),
        ("./index", "a/index.md"),
        ("../index.md", "index.md"),
        ("./c.png", "a/c.png"),
        ("../c.png", "c.png"),
        ("./img/", "a/img"),
        ("../img", "img"),
        ("own/", "a/own"),
        ("a/index.md", "a/index.md"),
        ("index.md", None),
        ("img/", None),
        ("./top.md", None),
        ("../../index.md", None),
    ],
)
def test_in_a_subfolder_a_path_starts_there_and_a_doubt_is_refused(make_vault, old, moved):
    both = [folder + name for folder in ("", "a/") for name in ("index.md", "c.png", "img/i.png")]
    root = make_vault(dict.fromkeys([*both, "top.md", "a/own/n.md", "kg2rdf.toml"], ""))
    before = contents(root)
    done = kg2rdf("rename", old, "new", "--no-cache", cwd=root / "a")
    if moved:
        assert done.stdout.startswith(f"Moved {moved} to a/new")
    else:
        assert done.returncode == 2 and contents(root) == before


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("p.png", "J.Smith", "J.Smith no longer ends in .png"),
        ("Old", ".NET", "Obsidian hides .NET.md"),
        ("Old", "a^b", "Obsidian takes no link to a^b.md"),
    ],
)
def test_a_name_that_is_seldom_meant_gets_a_notice(make_vault, old, new, said):
    root = make_vault({"p.png": "", "Old.md": "", ".obsidian/app.json": "{}"})
    (notice,) = rename(root, old, new).notices
    assert notice.startswith(said)


@pytest.mark.parametrize(
    ("old", "query", "listed"),
    [
        ("P/", 'LIST WHERE regexmatch("^P/.*", file.path)', ["h.md:2"]),
        ("Old", 'LIST WHERE file.name =\n  "Old"', ["h.md:3"]),
        ("Old", 'LIST WHERE contains(string(up), "Old")', ["h.md:2"]),
        ("Old", 'LIST WHERE contains(tags, "Old")', []),
        ("Old", 'TABLE file.name\nWHERE status = "Old"', []),
    ],
)
def test_a_query_that_tests_the_old_name_as_text_is_listed(make_vault, old, query, listed):
    root = make_vault({"P/Old.md": "", "h.md": fenced("dataview", query)})
    assert places(rename(root, old, "New")) == listed


def test_a_setting_that_names_a_folder_is_not_listed_for_a_note_of_that_name(make_vault):
    root = make_vault({"Daily/Daily.md": "", ".obsidian/daily-notes.json": '{"folder": "Daily"}'})
    assert rename(root, "Daily/Daily.md", "Daily/Index.md").notices == []
    assert places(rename(root, "Daily/", "Days")) == [".obsidian/daily-notes.json:1"]


def test_a_folder_that_is_there_may_have_a_name_that_no_wikilink_can_hold(make_vault):
    root = make_vault({"C#/Old.md": "", "x/A.md": "", "h.md": "[[Old]] [t](C%23/Old.md) [[x/A]]"})
    rename(root, "Old", "C#/New")
    assert (root / "h.md").read_text() == "[[New]] [t](C%23/New.md) [[x/A]]"
    assert rename(root, "A", "C#/").skipped and (root / "x/A.md").exists()


@pytest.mark.parametrize("name", ["R&D", "Ada's C++ notes!"])
def test_a_link_without_quotes_gets_none_that_it_does_not_need(make_vault, name):
    root = make_vault({"Old.md": "", "h.md": "---\nup: [[Old]]\n---\n"})
    rename(root, "Old", name)
    assert (root / "h.md").read_text() == f"---\nup: [[{name}]]\n---\n"
    rename(root, name, "Old")
    assert (root / "h.md").read_text() == "---\nup: [[Old]]\n---\n"


@pytest.mark.parametrize(("cwd", "old"), [("a", "."), ("a/b", "..")])
def test_dots_mean_a_folder_and_not_the_note_of_its_name(make_vault, cwd, old):
    root = make_vault(dict.fromkeys(["a.md", "a/b/n.md", "kg2rdf.toml"], ""))
    kg2rdf("rename", old, f"{old}/../z", "--no-cache", cwd=root / cwd)
    assert (root / "a.md").exists() and (root / "z/b/n.md").exists()


@pytest.mark.parametrize("cwd", ["", "a"])
def test_a_path_from_here_means_no_file_elsewhere_that_ends_alike(make_vault, cwd):
    root = make_vault(dict.fromkeys(["x/a/g.png", "a/n.md", "kg2rdf.toml"], ""))
    assert kg2rdf("rename", "./g.png", "z", "--no-cache", cwd=root / cwd).returncode == 2
    assert (root / "x/a/g.png").exists()


def test_a_clause_of_many_lines_is_searched_once(make_vault, monkeypatch):
    root = make_vault({"Old.md": "", "h.md": fenced("dataview", "TABLE\n" + "aaaa bbbb,\n" * 6000 + '"Old"')})
    search = mock.Mock(wraps=leftovers._ABOUT_FILES)
    monkeypatch.setattr(leftovers, "_ABOUT_FILES", search)
    assert places(rename(root, "Old", "New")) == []
    assert search.call_count == 2  # TABLE, and the rest


def test_a_bar_in_a_folders_name_ends_no_cell(make_vault):
    table = '| a |\n|---|\n| [t]({0}/A.md) <a href="{0}/A.md">t</a> |\n'
    root = make_vault({"a|b/k.md": "", "x/A.md": "", "h.md": table.format("x")})
    rename(root, "A", "a|b/")
    assert text(root, "h.md") == table.format("a%7Cb")
