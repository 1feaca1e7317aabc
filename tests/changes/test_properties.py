"""Generated vaults: rewriting changes nothing, and a diff read backwards is its mirror."""

import json
import random
from collections import Counter

import pytest
import yaml

from kg2rdf import Vault
from kg2rdf.changes import diff
from tests.changes.support import ONTOLOGY

NAMES = [f"N{number}" for number in range(8)]
CONTEXT = {
    "@vocab": "https://example.org/terms/",
    "uri": "@id",
    "steps": {"@container": "@list"},
}
OPPOSITE = {
    "added": "removed",
    "removed": "added",
    "now_inferred": "now_written",
    "now_written": "now_inferred",
}


def content(rng, name):
    def link():
        return f"[[{rng.choice([*NAMES, 'Nowhere'])}]]"

    def some(make):
        return [make() for _ in range(rng.randint(1, 3))]

    def entry():
        more = rng.choice([{}, {"confidence": "low"}, {"evidence": some(link)}, {"status": "deprecated"}])
        return {"type": rng.choice(["within", "holds"]), "target": link(), **more}

    front = {
        "kg": {"id": f"thing:{name}", "type": "thing"},
        "uri": f"https://example.org/{name}",
        "tags": some(lambda: rng.choice("abc")),
        "author": some(link),
        "steps": some(lambda: rng.choice("xyz")),
        "pages": rng.randrange(3),
        "homes": some(lambda: {"city": link(), "rooms": some(lambda: {"size": rng.randrange(3)})}),
        "relationships": some(entry),
    }
    paragraphs = some(lambda: f"{name} saw {link()}.")
    return {key: value for key, value in front.items() if rng.random() < 0.7}, paragraphs


def written(rng, front, paragraphs):
    def shuffled(value, key=""):
        if isinstance(value, dict):
            return {name: shuffled(value[name], name) for name in rng.sample(list(value), len(value))}
        is_unordered = isinstance(value, list) and key != "steps"
        return list(map(shuffled, rng.sample(value, len(value)))) if is_unordered else value

    style = {"default_flow_style": rng.choice([True, False, None]), "indent": rng.choice([2, 4])}
    body = "\n\n".join(shuffled([*paragraphs, *paragraphs[: rng.randrange(3)], "## Heading"]))
    text = f"---\n{yaml.safe_dump(shuffled(front), sort_keys=False, **style)}---\n{body}\n"
    return text.replace("\n", rng.choice(["\n", "\r\n"]))


def start(repo, seed):
    rng = random.Random(seed)
    notes = {f"{name}.md": content(rng, name) for name in NAMES}
    files = {"edge-ontology.yaml": ONTOLOGY, "c.jsonld": json.dumps({"@context": CONTEXT})}
    files["kg2rdf.toml"] = 'context = "c.jsonld"' * (seed % 2)
    repo.save(files | {path: written(rng, *parts) for path, parts in notes.items()})
    return rng, notes


@pytest.mark.parametrize("seed", range(10))
def test_bookkeeping_makes_no_difference(repo, seed):
    rng, notes = start(repo, seed)
    repo.write({path: written(rng, *parts) for path, parts in notes.items()})
    assert diff(Vault(repo.top), "HEAD").notes == ()


@pytest.mark.parametrize("seed", range(10))
def test_backwards_is_the_mirror(repo, seed):
    rng, notes = start(repo, seed)
    gone, moved, *edited = rng.sample(NAMES, 5)
    repo.git("rm", f"{gone}.md", f"{moved}.md")
    files = {f"{name}.md": written(rng, *content(rng, name)) for name in [*edited, "Nowhere"]}
    repo.save(files | {f"in/{moved}.md": written(rng, *notes[f"{moved}.md"])})
    forward, backward = (diff(Vault(repo.top), *pair) for pair in (("HEAD~", "HEAD"), ("HEAD", "HEAD~")))

    def seen(result, kind_of):
        return Counter(
            (one.name.removeprefix("in/"), kind_of(c.kind), c.predicate, c.text if c.kind[0] != "n" else "")
            for one in result.notes
            for c in one.changes
        )

    assert seen(forward, str) == seen(backward, OPPOSITE.get) != Counter()
    assert [one.moved_from for one in forward.notes if one.moved_from] == [f"{moved}.md"]
    assert [one.path for one in backward.notes if one.moved_from] == [f"{moved}.md"]
    assert not any(";" in (c.value or "") or "urn:" in c.text for one in forward.notes for c in one.changes)
