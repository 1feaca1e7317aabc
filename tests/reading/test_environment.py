"""Files as Windows saves them, narrow consoles, roots from any directory, and a read-only vault."""

import codecs
import json
import os

import pytest

from kg2rdf import Kg2rdfError, Vault
from tests.reading.support import read, run_unprivileged
from tests.support import EXAMPLE, copy_vault, kg2rdf

ONTOLOGY = "edges:\n  near:\n    inverse: near\n    description: |\n      Près – “close”\n"
CONFIG = "# Réglages\nontology = 'schéma\\edges.yaml'\nexclude = ['Modèles\\']\n\n[edge_keys]\n\"près\" = \"near\"\n"
FAULTY = {"日本/Ünï.md": '---\ntitle: 日本語 😀\nkg: "→"\n---\n', "b.md": "part_of:: [[Ünï]]"}
CONSOLES = {
    "cp1252": {"PYTHONIOENCODING": "cp1252"},
    "C": {"LC_ALL": "C", "LANG": "C"},
    "strict C": {"LC_ALL": "C", "LANG": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
}


def configured(make_vault, save=str.encode):
    files = {"a.md": "près:: [[b]]", "b.md": "", "Modèles/t.md": ""}
    return make_vault(files | {"kg2rdf.toml": save(CONFIG), "schéma/edges.yaml": save(ONTOLOGY)})


@pytest.mark.parametrize(
    ("bom", "encoding"),
    [
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (b"", "cp1252"),
    ],
)
def test_an_ontology_and_configuration_saved_on_windows(make_vault, bom, encoding):
    root = configured(make_vault, lambda text: bom + text.replace("\n", "\r\n").encode(encoding))
    vault = read(root, infer=True)
    assert (vault.notes(), vault.edges("near")) == ({"a.md", "b.md"}, {("a.md", "b.md"), ("b.md", "a.md")})
    assert list(Vault(root).query("SELECT ?c { rel:near rdfs:comment ?c }")) == [{"c": "Près – “close”"}]


@pytest.mark.parametrize(
    ("name", "text", "hint"),
    [
        ("kg2rdf.toml", '\r\nontology = "C:\\Users\\me\\o.yaml"', "single quotes"),
        ("kg2rdf.toml", '\r\nexclude = ["notes\\templates"]', "single quotes"),
        ("kg2rdf.toml", "\r\nengine = “fast”", "straight quotes"),
        ("kg2rdf.toml", "[limits]\r\nnesting = '64'", "whole number"),
        ("kg2rdf.toml", "\r\nlinks =\xa0true", "no-break space"),
        ("edge-ontology.yaml", "edges:\r\n\tnear: {}", "tab"),
    ],
)
def test_a_slip_names_its_file_line_and_remedy(make_vault, name, text, hint):
    with pytest.raises(Kg2rdfError, match=f"{name}:2: .*{hint}"):
        Vault(make_vault({name: text})).validate()


@pytest.mark.parametrize("console", CONSOLES)
def test_a_narrow_console(make_vault, console):
    root = make_vault(FAULTY, "tresör")

    def run(*arguments):
        return kg2rdf(*arguments, "--root", root, env=CONSOLES[console])

    report = run("validate")
    assert (report.returncode, "KG101" in report.stdout) == (1, True)
    assert [f["path"] for f in json.loads(run("validate", "日本", "--json").stdout)] == ["日本/Ünï.md"]
    assert run("validate", "--exclude", "日本").returncode == 0
    assert run("export").stdout == Vault(root).export()
    assert (
        "Ünï.md"
        in run("query", 'SELECT ?p { ?n rdfs:label "日本語 😀" ; kg:path ?p }', "--format", "csv").stdout
    )
    assert run("explain", "日本語 😀", "has_part", "b").returncode == 0


def test_paths_in_the_configuration_under_a_c_locale(make_vault):
    done = kg2rdf("export", "--format", "csv", cwd=configured(make_vault), env=CONSOLES["strict C"])
    assert "a.md,a,,,near,b" in done.stdout, done.stderr


def test_a_root_from_any_directory(make_vault, tmp_path):
    root = make_vault(
        {".obsidian/app.json": "{}", "in/a.md": "---\nkg: 1\n---\n", "b.md": "---\nkg: 1\n---"}, "my v"
    )
    (tmp_path / "else").mkdir()
    (tmp_path / "else/link").symlink_to(root)
    for cwd, arguments in [
        (root / "in", ["."]),
        (root / "in", ["--root", "..", "in/a.md"]),
        (tmp_path, ["my v/in/a.md"]),
        (tmp_path, ["--root", "./my v/", "in"]),
        (tmp_path / "else", ["--root", "../my v", root / "in"]),
        (tmp_path / "else", ["--root", "link", "in/"]),
        (tmp_path / "else", ["link/in/a.md"]),
        ("/", ["--root", "~/my v", "./in"]),
    ]:
        done = kg2rdf("validate", "--json", *arguments, cwd=cwd, env={"HOME": str(tmp_path)})
        assert [(f["code"], f["path"]) for f in json.loads(done.stdout)] == [("KG101", "in/a.md")], arguments


def test_a_vault_exports_alike_wherever_it_is(tmp_path, monkeypatch):
    copy_vault(EXAMPLE, tmp_path / "copy")
    monkeypatch.chdir(tmp_path)
    vault = Vault("copy")
    monkeypatch.chdir("/")
    assert vault.export("trig", infer=True) == Vault(EXAMPLE).export("trig", infer=True)


def test_a_read_only_vault_and_cache(tmp_path):
    root, shut = copy_vault(EXAMPLE, tmp_path / "vault"), tmp_path / "shut"
    shut.mkdir()
    paths = [shut, root, *root.rglob("*")]
    for path in paths:
        path.chmod(0o555 if path.is_dir() else 0o444)
    before = [path.stat().st_ctime_ns for path in paths]
    try:
        assert run_unprivileged("export", "--output", root / "x.ttl", cwd=root).returncode == 2
        for arguments in (["validate", "--strict"], ["query", "edges"], ["export", "--cache-dir", shut]):
            done = run_unprivileged(*arguments, cwd=root)
            assert (done.returncode, bool(done.stdout)) == (0, True), done.stderr
        assert [path.stat().st_ctime_ns for path in paths] == before
    finally:
        for path in paths:
            os.chmod(path, 0o755)


def test_triple_terms_are_refused_plainly(make_vault):
    with pytest.raises(Kg2rdfError, match="triple term"):
        Vault(make_vault({})).query("SELECT * { BIND(<<( <a:a> <a:b> <a:c> )>> AS ?t) }")
    root = make_vault({"x.ttl": "<a:a> <a:b> <a:c> {| <a:d> 1 |} .", "kg2rdf.toml": 'axioms = "x.ttl"'})
    with pytest.raises(Kg2rdfError, match=r"x\.ttl: .*triple term"):
        Vault(root).validate()
