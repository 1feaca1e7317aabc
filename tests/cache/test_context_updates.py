"""Under a context, notes speak of one another and share IRIs. An updated graph still equals a new one."""

import os
import random

import pytest

from kg2rdf import Vault
from tests.publishing.vaults import note, with_context
from tests.support import write_files

TERMS = {
    "id": "@id",
    "p": "e:p",
    "label": "http://www.w3.org/2000/01/rdf-schema#label",
    "n": {"@id": "e:n", "@type": "xsd:decimal"},
    "whole": {"@id": "http://purl.org/dc/terms/isPartOf", "@type": "@id"},
    "made": {"@reverse": "e:p"},
    "l": {"@id": "e:l", "@container": "@list"},
}
NAMES = "ABCD"


def some_note(rng):
    iri, name = rng.choice(["e:a", "e:b", "e:c", "rel", "_:x"]), rng.choice(NAMES)
    number = rng.choice(["1.1", "1.10", "x"])
    lines = [
        f"id: {rng.choice(['e:a', 'e:b', 'rel', '_:x', 'two words'])}",
        "iri: http://e.org/c",
        f"p: {{id: {iri}, label: {name}, n: {number}, p: {{n: 2}}}}",
        f"n: {number}",
        f"whole: {iri}",
        f"made: '[[{name}]]'",
        f"l: ['[[{name}]]', '[[Unwritten]]']",
        f"part_of: '[[{name}]]'",
        f"kg: {{id: 'idea:{rng.choice('xy')}', type: idea}}",
    ]
    return note(*rng.sample(lines, rng.randrange(5)), body=f"[[{rng.choice(NAMES)}#x]]")


@pytest.mark.parametrize("on_disk", [True, False])
@pytest.mark.parametrize("seed", range(int(os.environ.get("KG2RDF_TEST_SEEDS", "2"))))
def test_random_changes_give_what_a_clean_build_gives(tmp_path, seed, on_disk):
    rng, kept = (
        random.Random(f"{seed} {on_disk}"),
        Vault(write_files(tmp_path, with_context(TERMS)), cache=on_disk),
    )
    for step in range(30):
        path = tmp_path / f"{rng.choice(NAMES)}.md"
        path.unlink(missing_ok=True) if rng.random() < 0.15 else path.write_text(some_note(rng))
        if step == 20:
            write_files(tmp_path, with_context(TERMS | {"n": "e:other"}))
        clean = Vault(tmp_path, cache=False)
        assert kept.validate(links=True) == clean.validate(links=True), f"step {step}"
        if step > 5:
            assert kept.export("nq", infer=True) == clean.export("nq", infer=True), f"step {step}"


def test_a_note_whose_id_starts_with_anothers_keeps_its_findings(make_vault):
    def faulty(iri, status):
        return note(f'id: "{iri}"', f"kg: {{id: 'idea:{status}', type: concept, status: {status}}}")

    files = {"a.md": faulty("urn:y:a", "odd"), "b.md": faulty("urn:y:a;x", "strange")}
    vault = Vault(root := make_vault(with_context(TERMS) | files))
    vault.validate()
    write_files(root, {"a.md": faulty("urn:y:a", "other")})
    assert [finding.path for finding in vault.validate(select=["KG109"])] == ["a.md", "b.md"]
