"""Obsidian's templates and excluded files, and `related` as an ordinary property."""

import json

import pytest

from kg2rdf import Vault
from tests.reading.support import findings
from tests.support import kg2rdf, typed_note

TEMPLATES = {".obsidian/templates.json": '{"folder": "Meta/Templates"}'}
TEMPLATER = {".obsidian/plugins/templater-obsidian/data.json": '{"templates_folder": "/meta/templates/"}'}


def paths(root, kind):
    return sorted(row["p"] for row in Vault(root).query(f"SELECT ?p {{ [] a {kind} ; kg:path ?p }}"))


@pytest.mark.parametrize("settings", [TEMPLATES, TEMPLATER])
def test_a_template_is_a_note_with_no_finding_type_or_id(make_vault, engine, settings):
    files = {
        "edge-ontology.yaml": "extends: shipped\nfields: {rating: number}",
        "Meta/Templates/Broken.md": "---\ncreated: {{date}}\n---\n[[Nothing]]",
        "Meta/Templates/Person.md": typed_note("person:a", ("odd", "Gone"), rating="x", type="place"),
        "Meta/Templates too/Real.md": typed_note(
            "person:a", ("related_to", "Person", {"target_id": "person:a"})
        ),
    }
    root = make_vault(files | settings)
    assert Vault(root, engine=engine).validate(links=True) == []
    assert paths(root, "kg:Note, kg:Template") == ["Meta/Templates/Broken.md", "Meta/Templates/Person.md"]
    assert (paths(root, "type:Person"), paths(root, "type:Place")) == (["Meta/Templates too/Real.md"], [])


def test_a_change_to_the_settings_reaches_the_cache(make_vault):
    root = make_vault({"Meta/Templates/a.md": "---\ncreated: {{date}}\n---\n", ".obsidian/app.json": "{}"})
    assert [finding.code for finding in Vault(root).validate()] == ["KG002"]
    make_vault(TEMPLATES)
    assert Vault(root).validate() == []


@pytest.mark.parametrize("folder", ['""', '"/"', "null"])
def test_no_folder_makes_no_template(make_vault, folder):
    assert (
        paths(make_vault({".obsidian/templates.json": f'{{"folder": {folder}}}', "a.md": ""}), "kg:Template")
        == []
    )


def test_excluded_files_are_starts_of_paths_or_regular_expressions(make_vault):
    filters = json.dumps({"userIgnoreFilters": ["archive/", "Inbox/a.md", r"/\.Draft\.md$/"]})
    names = ["Archive/x.md", "Archived.md", "In/Archive/x.md", "Inbox/a.md", "Inbox/b.md", "b.draft.md"]
    root = make_vault({".obsidian/app.json": filters} | dict.fromkeys(names, ""))
    assert paths(root, "kg:ExcludedNote") == ["Archive/x.md", "Inbox/a.md", "b.draft.md"]


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("templates.json", '{\n"folder": }', "templates.json:2: This is not JSON"),
        ("templates.json", '{"folder": 3}', "templates.json: Its folder is not understood"),
        ("app.json", '{"userIgnoreFilters": ["/(/"]}', "The excluded files /(/ are not left out"),
    ],
)
def test_settings_that_cannot_be_read_are_named_and_stop_nothing(make_vault, name, text, said):
    done = kg2rdf("validate", cwd=make_vault({f".obsidian/{name}": text, "a.md": ""}))
    assert (done.returncode, said in done.stderr) == (0, True)


def test_related_is_an_ordinary_property_until_a_note_uses_kg(make_vault):
    root = make_vault({"a.md": '---\nrelated: "[[b]]"\n---', "b.md": '---\nrelated: ["[[a]]", c, 1]\n---'})
    kept = Vault(root)
    assert kept.validate() == []
    assert kept.query('ASK { [] kg:path "b.md" ; a kg:GraphNote ; kg:related/kg:malformedRelated "[[b]]" }')
    (root / "z.md").write_text(typed_note("person:z"))
    assert [finding.code for finding in kept.validate()] == ["KG100", "KG200", "KG100", "KG201", "KG202"]
    (root / "z.md").unlink()
    assert kept.validate() == findings(root) == []
