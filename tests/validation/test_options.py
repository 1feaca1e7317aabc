"""What `validate` reports, and in which form."""

import json

import pytest
import rdflib

from kg2rdf import Kg2rdfError, Vault
from tests.support import kg2rdf, typed_note

PREFIXES = """@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix kg: <urn:kg2rdf:core#> .
@prefix rel: <urn:kg2rdf:edge#> . @prefix type: <urn:kg2rdf:type#> . @prefix field: <urn:kg2rdf:field#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""


@pytest.fixture
def root(make_vault):
    return make_vault(
        {
            "a/One, two.md": typed_note("concept:one", ("prat_of", "Two")),
            "ab/Two.md": typed_note("concept:two", ("part_of", "Ada", {"confidence": "100%"})),
            "Ada.md": typed_note("person:ada", born="long ago"),
        }
    )


def codes(findings):
    return [finding.code for finding in findings]


def test_text_shows_place_text_and_remedy(root):
    done = kg2rdf("validate", "--root", root)
    assert done.returncode == 1
    assert 'a/One, two.md:5: error KG323 The edge type is not in the ontology: "prat_of"' in done.stdout
    assert '5 | relationships: [{"type": "prat_of"' in done.stdout
    assert "= Use high, medium or low." in done.stdout
    assert done.stdout.endswith("1 error and 1 warning in 2 files.\n")


def test_a_warning_fails_only_when_strict(root):
    assert kg2rdf("validate", "--root", root, "ab").returncode == 0
    assert kg2rdf("validate", "--root", root, "ab", "--strict").returncode == 1
    assert kg2rdf("validate", "--root", root, "Ada.md", "--strict", "--json").stdout == "[]\n"


def test_paths_limit_the_report_and_not_the_links(root):
    vault = Vault(root)
    assert codes(vault.validate("a")) == ["KG323"]
    assert codes(vault.validate([root / "ab/Two.md"])) == ["KG306"]
    assert [(f.code, f.path) for f in vault.validate("nope.md")] == [("KG001", "nope.md")]
    with pytest.raises(Kg2rdfError, match="outside the vault"):
        vault.validate(root.parent)


def test_formats_for_programs(root):
    def output(name):
        return kg2rdf("validate", "--format", name, cwd=root).stdout

    first = json.loads(output("json"))[0]
    assert list(first) == ["severity", "code", "path", "message", "line"]
    result = json.loads(output("sarif"))["runs"][0]["results"][0]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "a/One%2C%20two.md"
    error, warning = output("github").splitlines()
    assert error.startswith("::error file=a/One%2C two.md,line=5,title=KG323::")
    assert '"100%25"' in warning
    report = rdflib.Graph().parse(data=output("turtle"))
    assert list(report.objects(None, rdflib.SH.conforms)) == [rdflib.Literal(False)]
    assert len(list(report.objects(None, rdflib.SH.result))) == 2


def test_select_and_ignore(root):
    vault = Vault(root)
    assert codes(vault.validate(select=["kg32"])) == ["KG323"]
    assert codes(vault.validate(ignore=["KG323,KG400"])) == ["KG306"]
    (root / "kg2rdf.toml").write_text('ignore = ["KG306"]')
    assert codes(vault.validate()) == ["KG323"]
    with pytest.raises(Kg2rdfError, match="KG777"):
        vault.validate(select=["KG777"])


def test_a_baseline_outlives_moved_lines_and_new_hints(root, tmp_path):
    (root / "Three.md").write_text(typed_note("concept:three", ("uses", "Fourth thing")))
    baseline = tmp_path / "known.json"
    baseline.write_text(kg2rdf("validate", "--root", root, "--json").stdout, encoding="utf-16")
    (root / "Fourth things.md").write_text("")
    two = root / "ab/Two.md"
    two.write_text(two.read_text().replace("---\n", "---\nx: 1\n", 1).replace("kg/concept", "other"))
    assert codes(Vault(root).validate(baseline=baseline)) == ["KG110"]
    baseline.write_text("{")
    with pytest.raises(Kg2rdfError, match=r"known\.json:1"):
        Vault(root).validate(baseline=baseline)


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        (
            "sh:property [ sh:path field:born ; sh:datatype xsd:date ]",
            (
                "KG900",
                4,
                'field:born breaks sh:datatype: "long ago". Expected a date, as YYYY-MM-DD (xsd:date).',
            ),
        ),
        (
            'kg:code "MY1" ; sh:property [ sh:path field:born ; sh:datatype xsd:byte ; sh:message "No" ]',
            ("MY1", 4, 'No: "long ago".'),
        ),
        (
            "sh:property [ sh:path rel:has_part ; sh:maxCount 0 ]",
            ("KG900", 1, 'rel:has_part breaks sh:maxCount. Expected no value, and it has "Two".'),
        ),
        ("sh:property [ sh:path rel:has_part ; sh:minCount 1 ]", None),
        (
            'sh:sparql [ sh:message "Born {?when}" ; '
            'sh:select "SELECT $this ?when { $this <urn:kg2rdf:field#born> ?when }" ]',
            ("KG900", 1, "Born long ago."),
        ),
    ],
)
def test_own_shapes_see_the_reasoned_graph(root, tmp_path, engine, shape, expected):
    (tmp_path / "mine.ttl").write_text(
        f"{PREFIXES} [] a sh:NodeShape ; sh:targetClass type:Person ; {shape} ."
    )
    found = Vault(root, engine=engine).validate("Ada.md", shapes=tmp_path / "mine.ttl")
    assert [(f.code, f.line, f.message) for f in found] == ([expected] if expected else [])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("\nnot turtle", "mine.ttl:5"),
        ("kg:a kg:b kg:c .", "No shape here has a target"),
        ('[] sh:targetClass kg:Note ; sh:property [ sh:path kg:id ; sh:minCount "many" ] .', "ill-formed"),
        ('[] sh:targetClass kg:Note ; sh:pattern "(" .', "ill-formed"),
        ('[] sh:targetClass kg:Note ; sh:sparql [ sh:select "SELECT $this {" ] .', "does not parse"),
    ],
)
def test_bad_shapes_exit_2(root, tmp_path, text, words):
    (tmp_path / "mine.ttl").write_text(PREFIXES + text)
    done = kg2rdf("validate", "--root", root, "--shapes", tmp_path / "mine.ttl", "--json")
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr
    assert "mine.ttl" in done.stderr


@pytest.mark.parametrize("key", ["select", "ignore"])
def test_an_unknown_code_in_the_configuration_is_named_with_its_line(make_vault, key):
    root = make_vault({"a.md": "", "kg2rdf.toml": f'links = false\n{key} = ["kg3", "KG999"]'})
    for command in ("validate", "analyze", "fix"):
        done = kg2rdf(command, cwd=root)
        assert done.returncode == 2
        assert 'kg2rdf.toml:2: No finding has the code "KG999"' in done.stderr
