"""After any edits, the cached contents, and what rules conclude from them, equal those of a clean build."""

import json
import os
import random

import pytest

from kg2rdf import Vault
from tests.reasoning.support import files
from tests.support import write_files

NOTES = ["a.md", "b.md", "x/a.md", "x/2031-03-01.md"]
OTHERS = ["i.png", "x/i.png", "x/j.png"]
NAMES = ["a", "b", "x/a", "Alias", "gone", "i.png", "x/i.png", "./j.png", "c.canvas"]
RULES = {
    "busy": "CONSTRUCT { ?n ex:waits ?m } WHERE { ?n kg:hasItem [ kg:done false ; kg:itemLink ?m ] }",
    "loose": "CONSTRUCT { ?n a ex:Loose } WHERE { ?n a kg:Note MINUS { [] kg:refersTo ?n } }",
}


def _text(choose, path):
    def link():
        return f"{choose.choice(['', '!'])}[[{choose.choice(NAMES)}]]"

    if path.endswith(".canvas"):
        cards = [
            {"id": "1", "type": "file", "file": choose.choice(NOTES + OTHERS)},
            {"id": "2", "type": "text", "text": link()},
        ]
        return choose.choice([json.dumps({"nodes": cards})] * 4 + ["{"])
    if path.endswith(".base"):
        return f'filters: up == link("{choose.choice(NAMES)}")'
    head = choose.choice(["", "", "---\nkg: {id: one}\n---\n", "---\naliases: [Alias]\n---\n"])
    lines = [
        "# H",
        "## H",
        f"- [ ] {link()}",
        f"  - [x] [n:: 1.50] {link()}",
        f"- #t {link()}",
        link(),
        f"cites:: {link()}",
    ]
    return head + "\n".join(choose.choices(lines, k=choose.randint(0, 5)))


def _everything(vault):
    return sorted(
        map(str, vault.query("SELECT * { ?s ?p ?o FILTER (!isBlank(?s) && !isBlank(?o)) }", contents=True))
    )


@pytest.mark.parametrize("seed", range(int(os.environ.get("KG2RDF_TEST_SEEDS", 6))))
def test_updated_contents_equal_a_clean_build(make_vault, seed):
    choose, paths = random.Random(seed), [*NOTES, *NOTES, *OTHERS, "c.canvas", "d.base"]
    root = make_vault(
        files(rules=RULES if seed % 2 else None) | {path: _text(choose, path) for path in paths}
    )
    vault = Vault(root, cache=seed % 3 > 0)
    for _ in range(8):
        for path in choose.sample(paths, choose.randint(1, 3)):
            if (luck := choose.random()) < 0.25:
                (root / path).unlink(missing_ok=True)
            elif luck < 0.4 and (root / path).exists():
                os.utime(root / path, (0, choose.randrange(10**9)))
            else:
                write_files(root, {path: _text(choose, path)})
            if other_job := choose.choice([None, vault.validate, lambda: vault.query("open-tasks")]):
                other_job()
        assert _everything(vault) == _everything(Vault(root, cache=False))
