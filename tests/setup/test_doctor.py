"""Each check can fail, and its remedy mends it."""

import json

import pytest

from kg2rdf import Vault
from kg2rdf.search import index
from kg2rdf.setup import doctor, init, install_hooks
from tests.setup.support import SOCIETY
from tests.support import kg2rdf


def failures(vault):
    return {check.name: check for check in doctor(vault).checks if check.status == "failed"}


def test_outside_git_the_hooks_are_no_failure(make_vault):
    done = kg2rdf("doctor", "--json", "--root", make_vault({"Society.md": SOCIETY}))
    assert done.returncode == 0
    assert [check["status"] for check in json.loads(done.stdout)["checks"]] == [
        "ok",
        "ok",
        "skipped",
        "ok",
        "ok",
    ]


def test_a_vault_that_is_not_there_is_bad_input(tmp_path):
    assert kg2rdf("doctor", "--root", tmp_path / "absent").returncode == 2


def test_hooks(repo, monkeypatch):
    done = kg2rdf("doctor", cwd=repo.top)
    assert done.returncode == 1 and "Run `kg2rdf hook install`." in done.stdout
    install_hooks(Vault(repo.top))
    assert not failures(repo.top)
    (repo.top / ".git/hooks/pre-commit").chmod(0o644)
    assert "not executable" in failures(repo.top)["hooks"].message
    with monkeypatch.context() as patch:
        patch.setattr("sys.executable", "/moved/python")
        install_hooks(Vault(repo.top))
        patch.setattr("shutil.which", lambda name: None)
        assert "/moved/python, which is gone" in failures(repo.top)["hooks"].message
    install_hooks(Vault(repo.top))
    assert not failures(repo.top)


@pytest.mark.parametrize(
    ("config", "name", "words"),
    [
        ("\nstrikt = true", "configuration", "kg2rdf.toml:2"),
        ("[paper]\nmax_rows = 1", "configuration", "kg2rdf.toml:2"),
        ("[serve]\nprot = 80", "configuration", "kg2rdf.toml:2"),
        ("[serve]\nport = 70000", "configuration", "kg2rdf.toml:2"),
        ("[serve]\ntime-limit = 0", "configuration", "kg2rdf.toml:2"),
        ('\nignore = ["KG999"]', "configuration", "kg2rdf.toml:2"),
        ('select = ["KG3", "XY"]', "configuration", '"XY"'),
        ('shapes = ["absent.ttl"]', "configuration", "absent.ttl"),
        ('baseline = "absent.json"', "configuration", "absent.json"),
        ('ontology = "absent.yaml"', "ontology", "absent.yaml"),
        ('[edge_keys]\nup = "prat_of"', "ontology", "part_of"),
    ],
)
def test_configuration(make_vault, config, name, words):
    root = make_vault({"Society.md": SOCIETY})
    Vault(root).validate()
    (root / "kg2rdf.toml").write_text(config)
    found = failures(root)
    assert list(found) == [name] and words in found[name].message and found[name].remedy


def test_known_codes_and_a_sound_serve_table_pass(make_vault):
    assert not failures(
        make_vault({"kg2rdf.toml": 'select = ["KG3"]\nignore = ["kg323"]\n[serve]\nport = 0'})
    )


@pytest.mark.parametrize(
    ("key", "name", "text", "blamed"),
    [
        ("rules", "r.rq", "CONSTRUCT {", "configuration"),
        ("rules", "r.rq", "SELECT * {}", "configuration"),
        ("checks", "c.rq", "ASK {}", "configuration"),
        (
            "shapes",
            "s.ttl",
            "PREFIX sh: <http://www.w3.org/ns/shacl#> [] sh:targetNode 1 ; sh:rule [] .",
            "configuration",
        ),
        ("axioms", "a.ttl", "no Turtle", "ontology"),
    ],
)
def test_a_faulty_file_fails_one_check(make_vault, key, name, text, blamed):
    root = make_vault({"kg2rdf.toml": f'{key} = ["{name}"]', name: text})
    (failed,) = failures(Vault(root)).values()
    assert failed.name == blamed
    assert f"{name}:1: " in failed.message


def test_ontology(tmp_path):
    file = init(tmp_path / "v").root / "edge-ontology.yaml"
    file.write_text(file.read_text().replace("inverse: has_part\n", "inverse: has_prat\n"))
    assert "has_prat" in failures(file.parent)["ontology"].message


@pytest.mark.parametrize("damaged", ["state", "store/CURRENT", "search.sqlite"])
def test_damage_to_the_caches(make_vault, tmp_path, damaged):
    vault = Vault(make_vault({"Society.md": SOCIETY}))
    vault.validate()
    index(vault)
    assert not failures(vault)
    next(tmp_path.glob(f"cache/*/{damaged}")).write_bytes(b"x" * 5000)
    assert list(failures(vault)) == ["index" if "search" in damaged else "cache"]
    vault.validate()
    index(vault, rebuild=True)
    assert not failures(vault)


def test_a_cache_that_is_only_out_of_date_or_cannot_be_made(make_vault):
    root = make_vault({"Society.md": SOCIETY})
    Vault(root).validate()
    assert not failures(Vault(root, base="urn:other:"))
    assert "cache" in failures(Vault(root, cache_dir=root / "Society.md"))
