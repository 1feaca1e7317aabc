"""What an import refuses, and that it then changes nothing."""

import socket

import pytest

from kg2rdf import Kg2rdfError, Vault
from kg2rdf.importing import import_rdf
from tests.importing.support import files_of
from tests.importing.test_foreign import PREFIXES, THESAURUS
from tests.support import kg2rdf

RDF = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:s="http://www.w3.org/2004/02/skos/core#">'
CONCEPT = RDF + '<s:Concept rdf:about="urn:a"><s:prefLabel>{}</s:prefLabel></s:Concept></rdf:RDF>'
ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("a.ttl", "<urn:a> a <http://www.w3.org/2004/02/skos/core#Concept> .\n<urn:b> oops", 2),
        ("a.nt", "<urn:a> <urn:b> <urn:c> .\n<urn:a> <urn:b> .", 2),
        ("a.jsonld", '{\n"@id": }', 2),
        ("a.jsonld", "[" * 100_000 + "]" * 100_000, None),
        ("a.jsonld", '{"urn:a":' * 500 + "1" + "}" * 500, None),
        ("a.rdf", RDF + '\n<s:Concept rdf:about="urn:a"/>', 2),
        ("a.rdf", f'<!DOCTYPE r [<!ENTITY e0 "ha">{ENTITIES}]>' + CONCEPT.format("&e9;"), 1),
        ("a.png", "\x89PNG\x00", 1),
    ],
    ids=range(8),
)
def test_rdf_that_does_not_parse(make_vault, tmp_path, name, text, line):
    root = make_vault({})
    (tmp_path / name).write_text(text)
    with pytest.raises(Kg2rdfError) as caught:
        import_rdf(Vault(root, cache=False), tmp_path / name, into="in")
    assert (caught.value.path, caught.value.line) == (str(tmp_path / name), line)
    assert not list(root.iterdir())


def test_the_command_exits_2_and_leaves_no_new_vault(make_vault, tmp_path):
    here = make_vault({"bad.ttl": "oops", "other.ttl": "<urn:a> <urn:b> <urn:c> ."})
    done = kg2rdf("import", "bad.ttl", "--into", tmp_path / "new", cwd=here)
    assert done.returncode == 2 and "bad.ttl:1" in done.stderr
    done = kg2rdf("import", "other.ttl", "--into", tmp_path / "new", cwd=here)
    assert done.returncode == 1 and "urn:b" in done.stdout
    assert (
        "+++ b/Bird.md"
        in kg2rdf("import", THESAURUS, "--into", tmp_path / "new", "--dry-run", cwd=here).stdout
    )
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize("context", ['"URL"', '["URL"]', '{"@import": "URL"}', '{"a": {"@context": "URL"}}'])
def test_a_remote_context_is_never_fetched(make_vault, context):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/context"
        root = make_vault({"a.jsonld": f'{{"@context": {context.replace("URL", url)}, "@id": "urn:a"}}'})
        with pytest.raises(Kg2rdfError, match="fetches nothing"):
            import_rdf(Vault(root, cache=False), root / "a.jsonld", into="in")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_an_external_entity_is_never_read(make_vault):
    root = make_vault({"private.txt": "private"})
    doctype = f'<!DOCTYPE r [<!ENTITY e SYSTEM "{(root / "private.txt").as_uri()}">]>'
    (root / "a.rdf").write_text(doctype + CONCEPT.format("&e;"))
    with pytest.raises(Kg2rdfError, match="not valid RDF/XML"):
        import_rdf(Vault(root, cache=False), root / "a.rdf", into="in")


@pytest.mark.parametrize("into", ["../out", "link", "link/in", "a.md", "a.md/in", ".hidden", "drafts/in"])
def test_folders_that_cannot_hold_the_notes(make_vault, tmp_path, into):
    root = make_vault({"a.md": "", "kg2rdf.toml": 'exclude = ["drafts"]'})
    (root / "link").symlink_to(make_vault({}, "elsewhere"))
    before = files_of(tmp_path)
    with pytest.raises(Kg2rdfError):
        import_rdf(Vault(root, cache=False), THESAURUS, into=into)
    assert files_of(tmp_path) == before


@pytest.mark.parametrize(
    ("options", "words"), [({"type": "persn"}, '"person"'), ({"format": "csv"}, "turtle")]
)
def test_unknown_options(make_vault, options, words):
    with pytest.raises(Kg2rdfError, match=words):
        import_rdf(Vault(make_vault({}), cache=False), THESAURUS, into="in", **options)


def test_an_edited_export_cannot_leave_the_folder_or_loop(make_vault):
    paths = ["../../up.md", "/abs/x.md", ".git/hooks/pre-commit", "C:\\\\x.md", "A/x.md", "a/X.md"]
    text = "".join(f':n{n} a kg:Note ; kg:path "{path}" .' for n, path in enumerate(paths))
    root = make_vault(
        {"a.ttl": PREFIXES + text + ":n0 field:a :v . :v field:a :v ; field:b <<( :a :b :c )>> ."}
    )
    result = import_rdf(Vault(root, cache=False), root / "a.ttl", into="in")
    names = ["A/X 2", "A/x", "C x", "abs/x", "git/hooks/pre-commit", "up"]
    assert result.created == tuple(f"in/{name}.md" for name in names)
    assert result.unmapped


def test_a_note_that_cannot_be_written_is_named_and_the_rest_are(make_vault):
    text = f':a a skos:Concept ; skos:definition "{"x" * 999}" . :b a skos:Concept .'
    root = make_vault({"a.ttl": PREFIXES + text, "kg2rdf.toml": "[limits]\nfrontmatter_bytes = 500"})
    done = kg2rdf("import", "a.ttl", "--into", "in", cwd=root)
    assert done.returncode == 1 and "in/a.md: not written" in done.stdout
    assert sorted(files_of(root / "in")) == ["b.md", "context.jsonld"]
