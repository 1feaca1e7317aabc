"""Which findings block a commit."""

import json
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kg2rdf import Kg2rdfError, Vault
from kg2rdf.setup import validate_staged
from tests.setup.support import BAD, GOOD, SOCIETY
from tests.support import REPO, kg2rdf, typed_note

ONTOLOGY = (REPO / "ontology/edge-ontology.yaml").read_text()
WITH_EDGE = ONTOLOGY.replace("edges:\n", "edges:\n  wroked_at:\n    inverse: wroked_at\n", 1)


def blocking(root, *paths, cache=False, **options):
    result = validate_staged(Vault(root, cache=cache), paths, **options)
    return [(finding.path, finding.code) for finding in result.blocking]


def test_unreadable_frontmatter_blocks_only_in_a_staged_note(repo):
    repo.stage({"Broken.md": "---\na: b: c\n---\n"})
    assert blocking(repo.top) == [("Broken.md", "KG002")]
    repo.git("commit", "-m", "Break")
    repo.stage({"Society.md": SOCIETY})
    assert blocking(repo.top) == []


def test_an_old_error_elsewhere_passes_and_one_that_the_commit_causes_blocks(repo):
    repo.save({"Ada.md": GOOD, "Society.md": SOCIETY, "Old.md": typed_note("org:old", ("nope", "Ada"))})
    repo.stage({"Society.md": SOCIETY + "More."})
    assert blocking(repo.top) == []
    assert blocking(repo.top, "Old.md") == [("Old.md", "KG323")]
    repo.stage({"Society.md": typed_note("org:renamed")})
    assert blocking(repo.top) == [("Ada.md", "KG332")]


def test_links_resolve_against_the_index(repo):
    repo.save({"a.png": "x"})
    repo.stage({"Ada.md": GOOD + "![[a.png]] [[data.bin]]", "data.bin": "x", "kg2rdf.toml": "links = true"})
    repo.write({"Society.md": SOCIETY})
    assert blocking(repo.top) == []
    assert blocking(repo.top, strict=True) == [("Ada.md", "KG330")]
    repo.git("add", "Society.md")
    assert blocking(repo.top, strict=True) == []


@pytest.mark.parametrize("path", ["v/edge-ontology.yaml", "v/own/o.yaml", "outside.yaml"])
def test_the_staged_ontology_counts(repo, path):
    config = f'ontology = "{path.removeprefix("v/") if "/" in path else "../" + path}"'
    repo.save({"v/kg2rdf.toml": config, path: ONTOLOGY, "v/Society.md": SOCIETY})
    repo.stage({"v/Ada.md": BAD})
    repo.write({path: WITH_EDGE})
    assert blocking(repo.top / "v", cache=True) == [("Ada.md", "KG323")]
    repo.git("add", path)
    assert blocking(repo.top / "v", cache=True) == []
    repo.git("commit", "-m", "Add an edge")
    repo.stage({path: ONTOLOGY})
    assert blocking(repo.top / "v", cache=True) == [("Ada.md", "KG323")]


def test_settings_that_git_does_not_track_are_read_from_the_working_copy(repo):
    repo.stage({"templates/Ada.md": BAD})
    assert blocking(repo.top)
    repo.write({"kg2rdf.toml": 'exclude = ["templates"]'})
    assert blocking(repo.top) == []


def test_a_broken_staged_configuration_is_named(repo):
    repo.stage({"kg2rdf.toml": "\nstrikt = true", "Ada.md": GOOD})
    repo.write({"kg2rdf.toml": ""})
    with pytest.raises(Kg2rdfError, match="staged version") as caught:
        blocking(repo.top)
    assert (caught.value.path, caught.value.line) == (str(repo.top / "kg2rdf.toml"), 2)


def test_a_broken_working_configuration_does_not_hide_a_bad_note(repo):
    repo.stage({"Ada.md": BAD})
    repo.write({"kg2rdf.toml": "strikt = true"})
    assert kg2rdf("hook", "pre-commit", cwd=repo.top).returncode == 2


def test_notes_are_read_through_gits_filters(repo):
    for direction in ("clean", "smudge"):
        repo.git("config", f"filter.rot.{direction}", "tr a-zA-Z n-za-mN-ZA-M")
    repo.stage({".gitattributes": "*.md filter=rot", "v/Ada é.md": BAD})
    assert "wroked_at" not in repo.git("show", ":v/Ada é.md")
    assert blocking(repo.top / "v") == [("Ada é.md", "KG323")]


def test_a_sparse_checkout_and_symlinks(repo, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "elsewhere/Far.md").write_text(typed_note("org:far"))
    (repo.top / "far").symlink_to("../elsewhere")
    repo.git("add", "far")
    repo.save({"orgs/Society.md": SOCIETY})
    repo.git("sparse-checkout", "set", "people")
    repo.stage({"people/Ada.md": typed_note("person:ada", ("worked_at", "Society"), ("led", "Far"))})
    assert not (repo.top / "orgs").exists()
    assert blocking(repo.top, strict=True, cache=True) == []
    repo.git("rm", "far")
    assert blocking(repo.top, strict=True, cache=True) == [("people/Ada.md", "KG330")]
    assert (tmp_path / "elsewhere/Far.md").exists()


def test_a_damaged_copy_is_made_again(repo, tmp_path):
    repo.stage({"Ada.md": BAD, "Society.md": SOCIETY})
    assert blocking(repo.top, cache=True)
    next(tmp_path.glob("cache/*/.staged/tree/Ada.md")).unlink()
    assert blocking(repo.top, cache=True)
    next(tmp_path.glob("cache/*/.staged/manifest")).write_text("[1, ")
    assert blocking(repo.top, cache=True)


def test_json_and_a_commit_outside_the_vault(repo):
    repo.save({"v/Ada.md": BAD})
    repo.stage({"README.md": BAD})
    assert validate_staged(Vault(repo.top / "v")).to_json() == {"passed": True, "notes": [], "findings": []}
    repo.stage({"v/Ada.md": BAD + "More."})
    report = json.loads(kg2rdf("hook", "pre-commit", "--json", "--root", "v", cwd=repo.top).stdout)
    assert (report["passed"], report["notes"]) == (False, ["Ada.md"])
    assert [(item["code"], item["blocking"]) for item in report["findings"]] == [
        ("KG323", True),
        ("KG330", False),
    ]


def test_the_kept_copy_always_gives_what_a_plain_validate_would(repo):
    versions = st.dictionaries(
        st.sampled_from(["Ada.md", "a/Ada.md", "a/b/Society.md", "Society.md/x.md", "é.md"]),
        st.sampled_from([GOOD, BAD, SOCIETY, "---\n[\n---\n"]),
        min_size=1,
    )

    @settings(max_examples=12)
    @given(versions)
    def check(files):
        for path in repo.top.iterdir():
            if path.name != ".git":
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        repo.write(files)
        repo.git("add", "--all")
        expected = Vault(repo.top, cache=False).validate()
        assert list(validate_staged(Vault(repo.top)).findings) == expected

    check()


@pytest.mark.parametrize("vault", ["", "library/"])
def test_the_skills_ontology_is_read_as_it_is_staged(repo, vault):
    place = ".agents/skills/knowledge-graph/references/edge-ontology.yaml"
    repo.save({place: WITH_EDGE, f"{vault}Ada.md": BAD, f"{vault}Society.md": SOCIETY})
    assert blocking(repo.top / vault, "Ada.md") == []
    repo.stage({place: ONTOLOGY})
    repo.write({place: WITH_EDGE})
    assert blocking(repo.top / vault) == [("Ada.md", "KG323")]
