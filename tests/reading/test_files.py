"""Which files are notes, and how their bytes are read."""

import codecs
import json
import os

import pytest

from kg2rdf import Vault
from kg2rdf.base.text import decode
from kg2rdf.core.notes.note import parse_note
from tests.reading.support import findings, read, run_unprivileged
from tests.support import kg2rdf, write_files

NOTE = '---\ntitle: Crème – “brûlée”\nup: "[[B]]"\n---\n```\n[[no]]\n```\n# Top\n[[Café]] #thé\n'


def test_every_md_file_is_a_note_and_no_folder_is(make_vault):
    notes = {"a.md", "B.MD", "c.Md", "folder.md/in.md", ".dot.md", "_draft.md", "README.md"}
    notes |= {f"{folder}/n.md" for folder in ("Templates", "build", "venv", "__pycache__", "node_modules2")}
    skipped = [
        ".git/x.md",
        "d/.trash/x.md",
        "node_modules/x.md",
        "d/node_modules/p/x.md",
        "x.markdown",
        "x.txt",
    ]
    root = make_vault(dict.fromkeys([*notes, *skipped], "") | {"a.md": "[[b]] [[C.MD]] [[folder]]"})
    vault = read(root)
    assert vault.notes() == notes
    assert vault.links() == {"B.MD", "c.Md", "?folder"}
    assert findings(root) == []


def test_a_vault_may_itself_be_in_a_dot_folder(make_vault):
    assert read(make_vault({"a.md": ""}, ".notes/node_modules")).notes() == {"a.md"}


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("bom", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (b"", "utf-16-le"),
        (b"", "utf-16-be"),
    ],
)
def test_encodings_and_line_ends_read_alike(bom, encoding, end):
    data = bom + NOTE.replace("\n", end).encode(encoding)
    assert repr(parse_note("a.md", data)) == repr(parse_note("a.md", NOTE.encode()))
    assert decode(data).encode(decode(data).text) == data


def test_other_bytes_are_windows_1252_with_a_warning(make_vault):
    root = make_vault({"a.md": NOTE.encode("cp1252") + b"\x81\x9d", "Café.md": ""})
    vault = read(root)
    assert (vault.label(), vault.links(), vault.tags()) == ("Crème – “brûlée”", {"Café.md", "?B"}, {"thé"})
    assert findings(root) == [("KG505", "a.md", 2)]


def test_loops_dead_links_and_pipes_are_warnings(make_vault):
    root = make_vault({"d/a.md": ""})
    (root / "d/up").symlink_to("..")
    (root / "self.md").symlink_to("self.md")
    (root / "dead.md").symlink_to("nowhere.md")
    os.mkfifo(root / "pipe.md")
    assert read(root).notes() == {"d/a.md"}
    assert findings(root) == [("KG002", path, None) for path in ("d/up", "dead.md", "pipe.md", "self.md")]


def test_a_symlinked_folder_is_read_once(make_vault, tmp_path):
    root = make_vault({"real/a.md": "", ".hidden/h.md": "", "node_modules/p/m.md": ""})
    outside = write_files(tmp_path / "outside", {"o.md": ""})
    (outside / "back").symlink_to(root)
    targets = {"again": "real", "out": outside, "out2": outside, "shown": ".hidden", "p": "node_modules/p"}
    for name, target in targets.items():
        (root / name).symlink_to(target)
    assert read(root).notes() == {"real/a.md", "out/o.md", "shown/h.md", "p/m.md"}
    assert findings(root) == [("KG002", "out/back", None)]


def test_an_unreadable_file_or_folder_is_a_warning(make_vault):
    root = make_vault({"a.md": "[[shut]]", "shut.md": "x", "closed/b.md": ""})
    (root / "shut.md").chmod(0)
    (root / "closed").chmod(0)
    done = run_unprivileged("validate", "--root", root, "--json", "--links")
    (root / "closed").chmod(0o755)
    assert done.returncode == 0
    assert [(f["code"], f["path"]) for f in json.loads(done.stdout)] == [
        ("KG002", "closed"),
        ("KG002", "shut.md"),
    ]


@pytest.mark.parametrize("format", ["turtle", "jsonld", "rdfxml", "csv", "jsonl", "graphml"])
def test_odd_file_names_stop_nothing(make_vault, format):
    names = [os.fsdecode(b"caf\xe9.md"), "new\nline.md", 'q"<>%20;#?.md', "back\\slash.md", ".md", "...md"]
    root = make_vault(dict.fromkeys(names, '---\npart_of: "[[x]]"\n---\n'))
    assert "caf" in Vault(root).export(format).encode().decode()
    assert len(read(root).notes()) == len(names)


@pytest.mark.parametrize("format", ["text", "json", "sarif", "github", "turtle"])
def test_a_finding_in_a_file_whose_name_is_not_utf8(make_vault, format):
    root = make_vault({os.fsdecode(b"caf\xe9.md"): "---\nkg: 1\n---\n"})
    done = kg2rdf("validate", "--root", root, "--format", format)
    assert done.returncode == 1
    assert "KG101" in done.stdout


@pytest.mark.parametrize(
    ("pattern", "left"),
    [
        ("t", {"a.md", "é/c.md"}),
        ("/t", {"a.md", "d/t/y.md", "é/c.md"}),
        ("d\\t\\", {"a.md", "t/x.md", "é/c.md"}),
        ("**/y.md", {"a.md", "t/x.md", "é/c.md"}),
        ("e\u0301/**", {"a.md", "t/x.md", "d/t/y.md"}),
    ],
)
def test_exclude(make_vault, pattern, left):
    root = make_vault(dict.fromkeys(["a.md", "t/x.md", "d/t/y.md", "é/c.md"], ""))
    assert read(root, exclude=[pattern]).notes() == left
