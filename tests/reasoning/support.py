"""Small vaults with axioms and rules."""

import json

from tests.reasoning.generated import PROLOGUE

EX = "http://example.org/"


def note(name, kind=None, **fields):
    """The fields start on line 3."""
    said = {"kg": {"id": name, **({"type": kind} if kind else {})}, **fields}
    return "---\n" + "".join(f"{key}: {json.dumps(value)}\n" for key, value in said.items()) + "---\n"


def files(axioms="", rules=None, config="", **notes):
    """The axioms start on line 2, and `ex:` needs no declaring in a query or a rule."""
    listed = 'axioms = ["axioms.ttl"]\n' * bool(axioms) + 'rules = ["rules"]\n' * bool(rules)
    return {
        "kg2rdf.toml": listed + config,
        "edge-ontology.yaml": f"extends: shipped\nprefixes: {{ex: '{EX}'}}\n",
        "axioms.ttl": PROLOGUE.replace("\n", " ") + "\n" + axioms,
        **{f"rules/{name}.rq": text for name, text in (rules or {}).items()},
        **{f"{name}.md": text for name, text in notes.items()},
    }


def rows(vault, query, **options):
    """Each as its values with spaces between them, and a note by its title."""
    return sorted(" ".join(map(str, row.values())) for row in vault.query(query, **options).titled())
