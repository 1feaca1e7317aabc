"""The server from start to end: which vault it takes, changes on disk, a broken set-up, and leaving."""

import json
import subprocess
import sys

import pytest

import kg2rdf
from tests.lsp.client import Editor
from tests.support import COMMAND, EXAMPLE, generated_vault, write_files

SHAPE = """\
@prefix sh: <http://www.w3.org/ns/shacl#> .
[] sh:targetClass <urn:kg2rdf:core#Note> ; sh:property [ sh:path <urn:kg2rdf:field#n> ; sh:maxInclusive 3 ] .
"""


def test_the_findings_are_those_of_validate(tmp_path):
    generated_vault(tmp_path, 150)
    known = kg2rdf.Vault(tmp_path, cache=False).validate()[::3]
    settings = 'links = true\nignore = ["KG110"]\nbaseline = "known.json"\n'
    write_files(tmp_path, {"kg2rdf.toml": settings, "known.json": json.dumps([f.to_json() for f in known])})
    expected = kg2rdf.Vault(tmp_path, cache=False).validate()
    with Editor(tmp_path) as editor:
        editor.settle()
        shown = [
            (path, one.range.start.line + 1, one.code, one.message.partition("\n")[0])
            for path, found in editor.diagnostics.items()
            for one in found
        ]
    baselined = {(f.path, f.line, f.code, f.message) for f in known if f.code != "KG110"}
    assert baselined - set(shown)
    assert expected and sorted(shown) == sorted((f.path, f.line, f.code, f.message) for f in expected)


def test_it_follows_the_disk_without_the_editor(make_vault):
    root = make_vault(
        {"docs/kg2rdf.toml": "links = true", "docs/a.md": "[[b]]", "docs/f/c.md": "[[x]]", "d.md": "[[y]]"}
    )
    with Editor(root) as editor:
        editor.type("docs/open.md", "[[c]]")
        editor.wait_until(lambda: editor.codes("docs/a.md") == editor.codes("docs/f/c.md") == ["KG520"])
        write_files(root, {"docs/b.md": "#fresh", "docs/open.md": "[[not what the editor has]]"})
        editor.wait_until(lambda: not editor.codes("docs/a.md"))
        assert editor.marks("docs/open.md") == [] and list(editor.offers("a #fr‸", "docs/new.md")) == [
            "fresh"
        ]
        (root / "docs/f").rename(root / "docs/g")
        editor.wait_until(lambda: editor.codes("docs/g/c.md") and not editor.codes("docs/f/c.md"))
        (root / "docs/g/c.md").unlink()
        editor.wait_until(lambda: editor.codes("docs/open.md") and not editor.codes("docs/g/c.md"))
        assert "d.md" not in editor.diagnostics


def test_a_broken_set_up_is_reported_in_its_file_until_it_is_mended(make_vault, tmp_path):
    config, ontology = 'shapes = ["own.ttl"]\nontology = "../outside.yaml"\n', str(tmp_path / "outside.yaml")
    root = make_vault(
        {"kg2rdf.toml": "# a\nlinks = yes\n", "own.ttl": SHAPE, "Target.md": "", ontology: "edges: {}\n"}
    )
    note = "---\nn: 7\n---\n[[Target]]"

    def saved(path, text):
        write_files(root, {path: text})
        editor.tell("textDocument/didSave", textDocument={"uri": editor.uri(path)})

    with Editor(root, folder=False) as editor:
        editor.type("a.md", note)
        assert editor.marks("kg2rdf.toml") == [(None, "links = yes")]
        assert "kg2rdf.toml:2: This is not valid TOML" in editor.diagnostics["a.md"][0].message
        assert editor.offers("[[‸", "a.md") == {}
        editor.type("a.md", note)
        write_files(root, {"kg2rdf.toml": config})
        editor.wait_until(lambda: editor.codes("a.md") == ["KG900"])
        assert editor.marks("a.md") == [("KG900", "7")] and editor.marks("kg2rdf.toml") == []

        saved("own.ttl", SHAPE + "oops\n\n")
        assert editor.marks("own.ttl") == [(None, "oops")]
        saved("own.ttl", SHAPE)
        assert editor.marks("own.ttl") == []

        write_files(root, {ontology: "edges:\n  a: b: c\n"})
        editor.wait_until(lambda: editor.codes(ontology))
        assert editor.marks(ontology) == [(None, "a: b: c")]
        assert list(editor.offers("[[Tar‸", "a.md")) == ["Target"]
        assert "Target.md" in editor.at("hover", "a.md", "[[Tar‸get]]").contents.value
        editor.type("a.md", note.replace("7", "8"))
        saved(ontology, "version: 1\nedges:\n  a: {domain: [nope]}\nnode_types: {b: {}}\n")
        assert editor.marks("a.md") == [("KG900", "8")]
        assert (None, "a: {domain: [nope]}") in editor.marks(ontology)
        assert not editor.shown


@pytest.mark.parametrize("line", ['baseline = "b.json"', "ontology = './no.yaml'", 'shapes = ["no.ttl"]'])
def test_a_missing_file_is_reported_where_it_is_named(make_vault, line):
    with Editor(make_vault({"kg2rdf.toml": f'# "b.json"\n{line}\n', "a.md": ""})) as editor:
        assert editor.marks("kg2rdf.toml") == [(None, line)]
        assert not editor.shown


def test_a_fault_that_has_no_file_to_stand_in_is_shown(make_vault):
    root = make_vault({"a.md": ""})
    with Editor(root, "--root", root, "--ontology", root / "no.yaml") as editor:
        editor.settle()
        (message,) = editor.shown
        assert "No note is checked" in message and "no.yaml" in message


@pytest.mark.parametrize(
    ("marks", "folder", "checked"),
    [
        ({"in/.obsidian/app.json": "{}"}, True, {"in/near.md", "in/deep/open.md"}),
        ({}, True, {"top.md", "in/near.md", "in/deep/open.md"}),
        ({}, False, {"in/deep/open.md"}),
    ],
)
def test_the_first_note_chooses_the_vault(make_vault, marks, folder, checked):
    root = make_vault(marks | dict.fromkeys(("top.md", "in/near.md", "in/deep/open.md"), "[[Nope]]"))
    with Editor(root, "--links", folder=folder) as editor:
        editor.type("in/deep/open.md", "[[Nope]]")
        editor.settle()
        assert set(editor.diagnostics) == checked


def framed(*messages):
    bodies = (json.dumps({"jsonrpc": "2.0", **message}).encode() for message in messages)
    return b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies)


@pytest.mark.parametrize(("last", "status"), [([], 0), ([{"method": "exit"}], 1)])
def test_an_editor_that_leaves_during_the_first_build(last, status):
    start = {"id": 1, "method": "initialize", "params": {"capabilities": {}, "rootUri": EXAMPLE.as_uri()}}
    messages = framed(start, {"method": "initialized", "params": {}}, *last)
    done = subprocess.run([*COMMAND, "lsp"], input=messages, capture_output=True, timeout=120)
    assert (done.returncode, done.stderr) == (status, b"")
    assert done.stdout.startswith(b"Content-Length: ")


def test_an_editor_that_leaves_amid_findings(make_vault):
    root = make_vault({f"{number}.md": "[[Nope]]" for number in range(600)})
    with Editor(root, "--root", root, "--links") as editor:  # which holds the server to a silent end
        editor.wait_until(lambda: editor.published)
    assert editor.published[0].diagnostics[0].code == "KG520"


def test_an_editor_that_stops_reading():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "lsp"], bufsize=0, **pipes) as running:
        running.stdout.close()
        running.stdin.write(framed({"id": 1, "method": "initialize", "params": {"capabilities": {}}}))
        assert (running.wait(120), running.stderr.read()) == (141, b"")


def test_without_the_extra():
    code = "import sys; sys.modules['pygls'] = None; from kg2rdf.cli.main import main; main()"
    done = subprocess.run([sys.executable, "-c", code, "lsp"], input="", capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert 'pip install "kg2rdf[lsp]"' in done.stderr
