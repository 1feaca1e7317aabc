"""The sample vaults of link-cases.json, each with its right answer."""

import json

from kg2rdf.base.terms import KG
from tests.reading.support import read
from tests.support import shared


def test_every_case_gives_its_answer(make_vault):
    cases = json.loads(shared("data", "link-cases.json").read_text(encoding="utf-8"))
    assert len(cases) >= 30
    for case in cases:
        encodings = case.get("encoding", {})
        files = {name: text.encode(encodings.get(name, "utf-8")) for name, text in case["files"].items()}
        vault = read(make_vault(files, case["name"]))
        links = {pair for pair in vault.pairs(KG + "linksTo") if pair[1] in vault.notes()}
        assert links == set(map(tuple, case["links"])), case["name"]
        assert vault.missing() == set(case["missing"]), case["name"]
        for path, label in case.get("labels", {}).items():
            assert vault.label(path) == label, case["name"]
        for key, found in (("tags", vault.tags), ("aliases", vault.aliases)):
            for path, expected in case.get(key, {}).items():
                assert found(path) == set(expected), case["name"]


def test_a_real_vault_has_its_known_links():
    vault = read(shared("data", "vaults", "methodology"))
    links = {pair for pair in vault.pairs(KG + "linksTo") if pair[1] in vault.notes()}
    assert (len(vault.notes()), len(links), len(vault.pairs(KG + "unreadable"))) == (249, 3649, 3)
