"""The ontology of the knowledge-graph skill: where it is found, and the rules that it can hold."""

import pytest

from kg2rdf import Vault
from kg2rdf.analysis import analyze
from kg2rdf.setup import doctor, init
from tests.support import kg2rdf, typed_note

PROFILE = {"kg2rdf.toml": 'profile = "knowledge-graph"'}
PLACE = "knowledge-graph/references/edge-ontology.yaml"
RULES = """
node_types: [mechanism, claim]
edges: {uses: {inverse: uses, aliases: [makesUseOf]}}
field_rules:
  mechanism:
    polarity: {severity: ERROR, required: true, values: {increases: Up, decreases: Down}}
    coefficient: {severity: ERROR, type: number, requires: [coefficient_source], recommends: [unit]}
    coefficient_source: {severity: ERROR, type: string}
  claim:
    weight: {severity: ERROR, required: true}
kg_field_rules:
  valid_from: {severity: WARN, type: date}
  superseded_at: {severity: ERROR, type: date, requires: [deprecated_by]}
  deprecated_by: {recommends: [superseded_at]}
  owner: {severity: ERROR, values: [us, them], requires: [status]}
"""


def with_edge(name):
    return f"node_types: [concept]\nedges:\n  {name}: {{inverse: {name}}}\n"


def found(root, **options):
    return sorted((f.path, f.code, f.severity) for f in Vault(root, **options).validate())


def mechanism(name, polarity="increases", **fields):
    return typed_note(f"mechanism:{name}", polarity=polarity, **fields)


@pytest.mark.parametrize("skills", [".skills", ".agents/skills", ".claude/skills"])
@pytest.mark.parametrize("vault", ["", "library/", "a/b/"])
def test_it_is_found_at_or_above_the_root(make_vault, skills, vault):
    note = typed_note("concept:a", ("replicates", "a"))
    top = make_vault({f"{skills}/{PLACE}": with_edge("replicates"), f"{vault}a.md": note})
    assert found(top / vault) == []


def test_the_nearest_wins_and_doctor_names_those_that_differ(make_vault):
    places = ["v/edge-ontology.yaml", f"v/.skills/{PLACE}", f"v/.claude/skills/{PLACE}", f".skills/{PLACE}"]
    top = make_vault({place: with_edge(f"e{number}") for number, place in enumerate(places)})
    for number, place in enumerate(places):
        (top / "v/a.md").write_text(typed_note("concept:a", (f"e{number}", "a")))
        assert found(top / "v") == []
        check = doctor(top / "v").checks[1]
        assert check.status == "ok" and str(top / place) in check.message
        assert [other for other in places if str(top / other) in check.remedy] == places[number + 1 :]
        (top / place).unlink()


def test_init_sets_the_profile_and_writes_no_second_ontology(make_vault):
    root = make_vault({f".skills/{PLACE}": with_edge("e")})
    assert 'profile = "knowledge-graph"' in doctor(root).checks[0].remedy
    assert doctor(root).ok
    result = init(root, base="https://example.org/")
    assert result.created == ("kg2rdf.toml",) and "sets profile" in result.to_json()["advice"][0]
    assert Vault(root).session.settings().profile == "knowledge-graph"
    assert (doctor(root).checks[0].remedy, init(root, base="https://example.org/").advice) == ("", ())
    (root / "kg2rdf.toml").write_text("")
    assert "set profile" in init(root).advice[0]


def test_another_vault_gets_no_profile(make_vault):
    root = make_vault({"a.md": typed_note("concept:a")})
    assert init(root).advice == ()
    assert (Vault(root).session.settings().profile, doctor(root).checks[0].remedy) == ("", "")


def test_an_unknown_profile_is_refused(make_vault):
    done = kg2rdf("validate", cwd=make_vault({"kg2rdf.toml": '\nprofile = "knowledge_graph"'}))
    assert done.returncode == 2
    assert 'kg2rdf.toml:2: The only profile is "knowledge-graph".' in done.stderr


DATES = [
    "1843",
    "'1843'",
    "1843-07",
    "1843-07-10",
    "'1843-07-10'",
    "1843-07-10T09:15",
    "1843-07-10 09:15:01Z",
]
NO_DATES = ["last spring", "1843-13", "'1843-02-30'", "true", "18.5", "184307", "'[[1843]]'", "{a: 1}"]


@pytest.mark.parametrize("profile", [{}, PROFILE])
@pytest.mark.parametrize("key", ["valid_from", "valid_until", "recorded_at", "superseded_at"])
def test_dates_in_the_kg_block(make_vault, engine, profile, key):
    def note(number, value):
        rest = "status: deprecated, deprecated_by: 'claim:z'" + ", superseded_at: 1900" * (
            key != "superseded_at"
        )
        return f"---\ntags: [kg/claim]\nkg: {{id: 'claim:{number}', type: claim, {rest},\n  {key}: {value}}}\n---\n"

    files = {f"{number:02}.md": note(number, value) for number, value in enumerate(DATES + NO_DATES)}
    root = make_vault(files | profile | {"z.md": typed_note("claim:z")})
    findings = Vault(root, engine=engine).validate()
    severity = "ERROR" if profile else "WARN"
    assert [(f.path, f.code, f.severity, f.line) for f in findings] == [
        (path, "KG123", severity, 4) for path in list(files)[len(DATES) :]
    ]
    assert findings[0].message == f'kg.{key} is not a date: "last spring".'


def test_a_date_at_the_top_level_is_only_ever_a_warning(make_vault):
    files = {
        "a.md": typed_note("claim:a", valid_from="last spring"),
        "plain.md": "---\nvalid_from: last spring\n---\n",
        "spelt.md": typed_note("claim:s", valid_until="1 June 1950"),
        "two.md": typed_note("claim:t", kg={"valid_from": "01.06.1950"}),
    }
    assert found(make_vault(files | PROFILE)) == [("a.md", "KG123", "WARN"), ("two.md", "KG609", "WARN")]


@pytest.mark.parametrize("profile", [{}, PROFILE])
@pytest.mark.parametrize("ontology", [{}, {f".skills/{PLACE}": "node_types: [mechanism, claim]\nedges: {}"}])
def test_a_coefficient(make_vault, engine, profile, ontology):
    files = {
        "alone.md": mechanism("alone", coefficient=0),
        "blank.md": mechanism("blank", coefficient=1, coefficient_source=""),
        "claim.md": typed_note("claim:c", coefficient="high"),
        "fine.md": mechanism("fine", coefficient=-1.5e-3, coefficient_source="[[alone]]"),
        "flag.md": mechanism("flag", coefficient=True, coefficient_source="x"),
        "text.md": mechanism("text", coefficient="1.5", coefficient_source="x"),
    }
    severity = "ERROR" if profile else "WARN"
    codes = {"alone.md": "KG124", "blank.md": "KG124", "flag.md": "KG123", "text.md": "KG123"}
    root = make_vault(files | profile | ontology)
    assert found(root, engine=engine) == [(path, code, severity) for path, code in codes.items()]


def test_field_rules_and_kg_field_rules(make_vault, engine):
    files = {
        "a.md": mechanism("a", "sideways"),
        "b.md": mechanism("b", coefficient=2, coefficient_source=3),
        "c.md": typed_note("claim:c"),
        "d.md": typed_note("claim:d", ("makesUseOf", "a"), weight=2, kg={"valid_from": "soon"}),
        "e.md": typed_note("claim:e", weight=2, kg={"superseded_at": "1900", "recorded_at": "soon"}),
        "f.md": typed_note("claim:f", weight=2, kg={"owner": "nobody"}),
    }
    root = make_vault(files | PROFILE | {f".skills/{PLACE}": RULES})
    assert kg2rdf("ontology", "check", cwd=root).returncode == 0
    assert found(root, engine=engine) == [
        ("a.md", "KG122", "ERROR"),
        ("b.md", "KG123", "ERROR"),
        ("b.md", "KG125", "WARN"),
        ("c.md", "KG120", "ERROR"),
        ("d.md", "KG123", "WARN"),
        ("d.md", "KG321", "WARN"),
        ("e.md", "KG123", "ERROR"),
        ("e.md", "KG124", "ERROR"),
        ("f.md", "KG122", "ERROR"),
        ("f.md", "KG124", "ERROR"),
    ]


def test_an_unknown_type_is_named(make_vault):
    root = make_vault({"edge-ontology.yaml": "kg_field_rules:\n  size: {type: numbr}"})
    done = kg2rdf("ontology", "check", cwd=root)
    assert done.returncode == 1
    assert (
        ':2: The type of "size", "numbr", is unknown and is not checked. Did you mean "number"?'
        in done.stdout
    )


@pytest.mark.parametrize("polarity", ["explains", "complicates", "trades_off", "redistributes", "mediates"])
def test_what_decouples_opposes(make_vault, polarity):
    words = {"cause": "kiln heat", "effect": "glaze colour"}
    files = {"a.md": mechanism("a", "decouples", **words), "b.md": mechanism("b", polarity, **words)}
    listed = f"field_rules: {{mechanism: {{polarity: {{values: [decouples, {polarity}]}}}}}}"
    for number, ontology in enumerate([{}, {f".skills/{PLACE}": listed}]):
        for profile, pairs in (({}, 1), (PROFILE, int(polarity == "mediates"))):
            root = make_vault(files | ontology | profile, f"{number}-{len(profile)}")
            assert len(analyze(Vault(root)).conflicts.opposing_polarity) == pairs


@pytest.mark.parametrize("section", ["field_rules", "field_vocabularies"])
def test_a_rule_can_name_a_key_that_is_no_field(make_vault, engine, section):
    rule = "{severity: ERROR, required: true, requires: [kg, tags, related, relationships]}"
    files = {
        f".skills/{PLACE}": f"{with_edge('uses')}{section}:\n  concept: {{title: {rule}, aliases: {rule}}}",
        "a.md": typed_note("concept:a", ("uses", "b"), title="A", aliases=["x"]),
        "b.md": typed_note("concept:b", ("uses", "a"), title="B"),
    }
    assert found(make_vault(files | PROFILE), engine=engine) == [("b.md", "KG120", "ERROR")]


@pytest.mark.parametrize("value", [[], {}, [""], 1950])
@pytest.mark.parametrize("rules", ["", "kg_field_rules: {valid_from: {severity: ERROR, requires: [owner]}}"])
def test_a_rule_for_the_kg_block_is_not_about_the_top_level(make_vault, rules, value):
    files = {f".skills/{PLACE}": with_edge("uses") + rules, "a.md": typed_note("concept:a", valid_from=value)}
    assert found(make_vault(files | PROFILE)) == []


def test_init_says_where_the_ontology_is_that_it_keeps(make_vault):
    root = make_vault({f".skills/{PLACE}": with_edge("e"), "a.md": "---\nsize: 1\n---\n"})
    assert f".skills/{PLACE} is there" in init(root, learn=True).advice[0].replace("\\", "/")
