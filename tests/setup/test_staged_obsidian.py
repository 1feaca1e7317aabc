"""The hook's copy of the vault has Obsidian's settings."""

import pytest

from kg2rdf import Vault
from kg2rdf.setup import validate_staged
from tests.setup.support import BAD, SOCIETY

TEMPLATES = '{"folder": "Forms"}'


def passes(repo):
    return validate_staged(Vault(repo.top)).passed


def test_the_staged_settings_win_over_the_working_copy(repo):
    repo.stage({"Forms/t.md": BAD, "Society.md": SOCIETY})
    assert not passes(repo)
    repo.write({".obsidian/templates.json": TEMPLATES})
    assert passes(repo)
    repo.stage({".obsidian/templates.json": "{}"})
    repo.write({".obsidian/templates.json": TEMPLATES})
    assert not passes(repo)
    repo.git("add", ".obsidian")
    assert passes(repo)


@pytest.mark.parametrize("inside", [True, False])
def test_settings_behind_a_symlink_are_read_and_left_alone(repo, tmp_path, inside):
    (real := (repo.top if inside else tmp_path) / "settings").mkdir()
    (repo.top / ".obsidian").symlink_to(real)
    repo.stage({"Forms/t.md": BAD, "Society.md": SOCIETY})
    repo.git("add", "--all")
    assert not passes(repo)
    for text, passed in ((TEMPLATES, True), ("{}", False)):
        (file := real / "templates.json").write_text(text)
        before = file.stat()
        assert passes(repo) == passed
        assert (file.stat().st_ino, file.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)
