"""`rename`."""

import subprocess

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from kg2rdf import Kg2rdfError, editing
from kg2rdf.editing import renaming
from tests.editing.vaults import contents, links, note, opened, text
from tests.support import kg2rdf, program, write_files

LINKS = {
    "[[Old]] ![[old#Part|shown]]": "[[New (one)]] ![[New (one)#Part|shown]]",
    "[[ Old #^b]] [[Old.md]] |[[Old\\|x]]|": "[[ New (one) #^b]] [[New (one).md]] |[[New (one)\\|x]]|",
    "[[a/Old]] [[../a/Old]] [[/a/Old]]": "[[b/New (one)]] [[../b/New (one)]] [[/b/New (one)]]",
    '[t](../a/Old.md#Part "T") [u](<a/Old.md>)': '[t](../b/New%20%28one%29.md#Part "T") [u](<b/New (one).md>)',
    "[![i](x.png)](Old)": "[![i](x.png)](New%20%28one%29)",
    "cites:: [[Old]]": "cites:: [[New (one)]]",
    "<!-- kg2rdf:begin -->\n\n[[Old]]\n\n<!-- kg2rdf:end -->": "<!-- kg2rdf:begin -->\n\n[[New (one)]]\n\n<!-- kg2rdf:end -->",  # noqa: E501
}
UNTOUCHED = (
    "Old [[Older]] [[Nick]] `[[Old]]` <!-- [[Old]] --> [w](https://example.org/Old.md)\n\n```\n[[Old]]\n```\n"
)


def test_every_style_of_link_keeps_its_style(make_vault):
    def page(lines):
        return "\n\n".join([*lines, UNTOUCHED]).replace("\n", "\r\n")

    root = make_vault({"a/Old.md": note("title: Old\naliases: [Nick]\n"), "c/S.md": page(LINKS)})
    assert kg2rdf("rename", "Old", "b/New (one)", "--root", root).returncode == 0
    assert sorted(contents(root)) == ["b/New (one).md", "c/S.md"]
    assert text(root, "c/S.md") == page(LINKS.values())


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a: 'it''s [[Old one]]'\n", "a: 'it''s [[It''s \"x\"]]'\n"),
        ('a: "\\u00e9\\n\\t[[Old\n  one|é]] z"\n', 'a: "\\u00e9\\n\\t[[It\'s \\"x\\"|é]] z"\n'),
        ("a: | # c\n  x\n\n    [[Old one]] y\n", 'a: | # c\n  x\n\n    [[It\'s "x"]] y\n'),
        ("a: see\n  [[Old one]]\n", 'a: see\n  [[It\'s "x"]]\n'),
        ("a: [[Old one]]\n", 'a: "[[It\'s \\"x\\"]]"\n'),
        ("a: &x '[[Old one]]'\nb: *x\n", "a: &x '[[It''s \"x\"]]'\nb: *x\n"),
    ],
)
def test_links_in_frontmatter(make_vault, before, after):
    root = make_vault({"Old one.md": "", "S.md": note(before)})
    editing.rename(opened(root), "Old one", 'It\'s "x".md')
    assert text(root, "S.md") == note(after)


def test_the_moved_note_keeps_its_own_links_and_attachments(make_vault):
    own = "[n]({0}N.md) [[{1}N]] [[N]] ![i]({0}img/p.png) ![[p.png]] [[#Top]] [[{2}#Top]]"
    root = make_vault({"a/A.md": own.format("", "./", "A"), "a/N.md": "", "a/img/p.png": ""})
    editing.rename(opened(root), "A", "b/c/Z.md")
    assert text(root, "b/c/Z.md") == own.format("../../a/", "../../a/", "Z")


def test_links_to_another_note_of_the_new_name_stay_with_it(make_vault):
    root = make_vault({"A.md": "", "deep/B.md": "", "S.md": "[[A]] [[B]]"})
    editing.rename(opened(root), "A", "x/B.md")
    assert text(root, "S.md") == "[[x/B]] [[deep/B]]"


PATHS = st.builds("{}{}.md".format, st.sampled_from(["", "x/", "y/", "x/y/"]), st.sampled_from("AB"))
NAMES = st.builds(
    "{}{}".format, st.sampled_from(["", "", "./", "../", "x/", "y/", "/", "../y/"]), st.sampled_from("AB")
)
BODIES = st.lists(st.builds(str.format, st.sampled_from(["[[{}]]", "[t]({}.md)"]), NAMES), max_size=4).map(
    " ".join
)


@settings(max_examples=40)
@given(st.dictionaries(PATHS, BODIES, min_size=2), PATHS, st.booleans())
def test_every_link_means_the_same_even_if_the_first_run_stops_short(tmp_path_factory, files, new, stopped):
    assume(new not in files)
    old, vault = next(iter(files)), opened(write_files(tmp_path_factory.mktemp("vault"), files))
    before = {(a, b) for a, b in links(vault.root) if b in files and b.endswith(".md")}
    if stopped:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(renaming, "move", lambda *_, **__: None)
            editing.rename(vault, old, new)
    assert not editing.rename(vault, old, new).skipped
    after = links(vault.root)
    assert {tuple(new if path == old else path for path in pair) for pair in before} <= after


@pytest.mark.parametrize(
    "new",
    ["B.md", "b", "../out.md", "away/A.md", ".trash/A.md", "skip/A.md", "a#b", "", "B.md/x.md", "x" * 300],
)
def test_a_bad_destination_changes_nothing(make_vault, tmp_path, new):
    root = make_vault({"A.md": "", "B.md": "[[A]]", "kg2rdf.toml": 'exclude = ["skip"]'})
    (root / "away").symlink_to(make_vault({}, "elsewhere"))
    before = contents(tmp_path)
    with pytest.raises(Kg2rdfError):
        editing.rename(opened(root), "A", new)
    assert contents(tmp_path) == before


def test_a_folder_as_destination_and_a_second_run(make_vault):
    root = make_vault({"A.md": "", "B.md": "[[A]]"})
    assert "Moved A.md to new/A.md" in kg2rdf("rename", "A", "new/", cwd=root).stdout
    assert "Nothing to change" in kg2rdf("rename", "A", "new/", cwd=root).stdout
    assert contents(root) == {"new/A.md": b"", "B.md": b"[[A]]"}


def test_a_link_in_frontmatter_that_does_not_parse_is_named(make_vault):
    root = make_vault({"A.md": "", "S.md": note("up: [[A]] x\n", "[[A]]")})
    before = contents(root)
    assert [(s.path, s.line) for s in editing.rename(opened(root), "A", "Z").skipped] == [("S.md", 2)]
    assert contents(root) == before


def test_the_dry_run_is_a_patch(make_vault):
    files = {"A a.md": "[[A a#x]]\n", "B.md": "[[A a]]\n"}
    root, twin = make_vault(files), make_vault(files, "twin")
    diff = kg2rdf("rename", "A a", "x/Z z", "--dry-run", cwd=root).stdout
    assert contents(root) == contents(twin)
    subprocess.run([program("git"), "apply"], input=diff.encode(), cwd=twin, check=True)
    editing.rename(opened(root), "A a", "x/Z z")
    assert contents(root) == contents(twin)
