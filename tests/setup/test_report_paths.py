"""SARIF and annotations name files as GitHub does, and describe each rule."""

import json
import os
import re
from urllib.parse import unquote

import pytest

from kg2rdf.base.files import shipped
from kg2rdf.core.validation.descriptions import describe
from kg2rdf.core.validation.findings import Finding
from tests.support import kg2rdf, typed_note, write_files

BAD = "---\nkg: 1\n---\n"
PREFIXES = "@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix kg: <urn:kg2rdf:core#> .\n"
ABOUT_NO_NOTE = PREFIXES + "<urn:s> sh:targetNode <urn:n> ; sh:class <urn:C> ."


@pytest.fixture(autouse=True)
def _outside_actions(monkeypatch):
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)


def sarif(root, *more, **options):
    (run,) = json.loads(kg2rdf("validate", "--root", root, "--format", "sarif", *more, **options).stdout)[
        "runs"
    ]
    return run


def places(run):
    return [result["locations"][0]["physicalLocation"] for result in run["results"]]


def paths(root, *more, **options):
    """As both formats give them."""
    uris = [place["artifactLocation"]["uri"] for place in places(sarif(root, *more, **options))]
    annotations = kg2rdf("validate", "--root", root, "--format", "github", *more, **options).stdout
    files = [unquote(file) for file in re.findall("file=([^,]*)", annotations)]
    assert [unquote(uri).removeprefix("file://") for uri in uris] == files
    return files


def test_a_vault_in_a_subfolder_from_anywhere(repo, tmp_path):
    repo.write({"my lib/é #1: 100%.md": BAD})
    (tmp_path / "link").symlink_to(root := repo.top / "my lib")
    for named, cwd in (("my lib", repo.top), (".", root), ("link", tmp_path)):
        assert paths(named, cwd=cwd) == ["my lib/é #1: 100%.md"]
    run = sarif(root)
    assert places(run)[0]["artifactLocation"]["uri"] == "my%20lib/%C3%A9%20%231%3A%20100%25.md"
    assert run["originalUriBaseIds"] == {"VAULT": {"uri": repo.top.as_uri() + "/"}}
    assert paths(root, cwd=root, env={"PATH": os.devnull}) == ["my lib/é #1: 100%.md"]


def test_a_worktree_and_a_submodule(repo, make_repo):
    repo.save({"lib/a.md": BAD})
    repo.git("worktree", "add", "trees/other")
    assert paths(repo.top / "trees/other/lib", cwd=repo.top) == ["lib/a.md"]
    outer = make_repo("outer")
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", repo.top, "vendor/notes")
    assert paths(".", cwd=outer.top / "vendor/notes/lib") == ["vendor/notes/lib/a.md"]


def test_without_a_repository(tmp_path):
    work = write_files(tmp_path / "work", {"lib/a.md": BAD, "other/b.md": ""})
    assert paths("lib", cwd=work) == ["lib/a.md"]
    assert paths(work / "lib", cwd=work / "other") == ["a.md"]
    assert paths(".", cwd=work / "lib", env={"GITHUB_WORKSPACE": str(work)}) == ["lib/a.md"]


def test_files_outside_the_vault_and_symlinks(repo, tmp_path):
    repo.write({"lib/a.md": "", "shapes/own.ttl": ABOUT_NO_NOTE, "real/b.md": BAD})
    write_files(tmp_path, {"far.ttl": ABOUT_NO_NOTE, "far.md": BAD})
    root = repo.top / "lib"
    assert paths(root, "--shapes", repo.top / "shapes/own.ttl") == ["shapes/own.ttl"]
    assert paths(root, "--shapes", tmp_path / "far.ttl") == [str(tmp_path / "far.ttl")]
    (root / "b.md").symlink_to("../real/b.md")
    (root / "c.md").symlink_to(tmp_path / "far.md")
    assert paths(root) == ["real/b.md", "lib/c.md"]


def test_all_that_code_scanning_requires(make_vault):
    shape = "[] sh:targetClass kg:Note ; sh:path kg:none ; sh:minCount 1"
    own = f"""{PREFIXES}{shape} .
        {shape} ; kg:code "MY1" ; sh:message "It has no owner" ; kg:remedy "Name one." .
        {shape} ; kg:code "MY2" ; sh:message "{{$this}} is wrong" .
        {shape} ; kg:code "MY3" ; sh:message "{"long " * 300}" ."""
    root = make_vault({"a.md": "---\nkg: 😀\n---\n", "b.md": typed_note("person:b", tags=[]), "own.ttl": own})
    run = sarif(root, ".", "absent.md", "--shapes", root / "own.ttl")
    rules = {
        rule["id"]: [rule[key]["text"] for key in ("shortDescription", "fullDescription", "help")]
        for rule in run["tool"]["driver"]["rules"]
    }
    assert set(rules) == {"KG001", "KG101", "KG110", "KG900", "MY1", "MY2", "MY3"}
    assert all(0 < len(text) <= 1024 for texts in rules.values() for text in texts)
    assert rules["MY1"] == ["It has no owner", "It has no owner. Name one.", "Name one."]
    shorts = ["kg is not a mapping", "The note has no tag for its type", "A note breaks the rule MY2"]
    assert [rules[code][0] for code in ("KG101", "KG110", "MY2")] == shorts
    regions = {
        result["ruleId"]: place["region"] for result, place in zip(run["results"], places(run), strict=True)
    }
    assert list(regions["KG101"].values()) == [2, 1, 2, 7, {"text": "kg: 😀"}]
    assert regions["KG001"] == {"startLine": 1, "startColumn": 1, "endLine": 1, "endColumn": 1}


def test_each_code_whose_wording_comes_from_the_ontology_has_a_general_description():
    templates = "".join(path.read_text(encoding="utf-8") for path in shipped("shapes", "templates").iterdir())
    worded = re.findall(r'kg:code "(\w+)".*?sh:message (.*?\n.*?)\n', templates, re.S)
    codes = {code for code, words in worded if "$" in words}
    assert len(codes) > 15
    assert [
        code for code in codes if describe(Finding("WARN", code, "a.md", "Own", 1), ()).short == "Own"
    ] == []
