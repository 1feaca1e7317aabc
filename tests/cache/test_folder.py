"""Where the cache is when nothing names a folder for it."""

import sys

import pytest

from kg2rdf.base.settings import load_settings


@pytest.mark.skipif(sys.platform != "linux", reason="the folders are those of Linux")
@pytest.mark.parametrize(("variable", "folder"), [("", ".cache"), ("{}/elsewhere", "elsewhere")])
def test_the_default_is_the_systems_cache_folder(tmp_path, monkeypatch, variable, folder):
    monkeypatch.delenv("KG2RDF_CACHE_DIR", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", variable.format(tmp_path))
    assert load_settings(tmp_path).cache_dir == tmp_path / folder / "kg2rdf"
