"""Writes the reference pages that come from the product itself. A test fails when one is stale.

python scripts/reference_docs.py
"""

import inspect
import re
import tempfile
from pathlib import Path

import typer

from kg2rdf.base.settings import load_settings
from kg2rdf.base.terms import SH
from kg2rdf.cli.main import app
from kg2rdf.cli.options import VaultOptions
from kg2rdf.core.model import compile_model
from kg2rdf.core.ontology.reader import read_ontology
from kg2rdf.core.store.named import named_query, query_names
from kg2rdf.core.validation.rulebook import FIELD_CODES, FILE_FINDINGS, compile_rulebook
from kg2rdf.session.inconsistent import INCONSISTENT, REMEDY

DOCS = Path(__file__).resolve().parent.parent / "docs"
NOTICE = "<!-- Written by scripts/reference_docs.py. -->\n"
# One edge with every optional key, so that each generated shape has an example.
SAMPLE = """
node_types:
  TYPE:
    closed: true
    fields:
      FIELD: {kind: link, required: true, unique: true, values: [VALUES], pattern: PATTERN, to: TYPE}
edges:
  EDGE: {aliases: [alias], domain: TYPE, range: TYPE, acyclic: true, max_count: 1}
  EDGE_: {irreflexive: true}
field_vocabularies: {TYPE: {FIELD: {required: true, values: [VALUES]}}}
"""
# These codes have several shapes, or a remedy for each kind.
FIELD_FINDINGS = {
    "KG601": ('"FIELD" is of the wrong kind', "Write it as its kind is written."),
    "KG603": ('"FIELD" is out of range, or does not fit its pattern', "Correct it, or change the rule."),
    "KG605": ('"FIELD" links to a note of the wrong type, or to no note', "Change the link, or that note."),
}
# These have a severity for each cause.
BY_PROFILE = "warning; under the [profile](knowledge-graph.md), as the rule says"
SEVERAL_CAUSES = {
    "KG123": (BY_PROFILE, "FIELD is not a date, a number or text, as its `type` asks", "Write it as one."),
    "KG124": (
        f"error for kg.superseded_at; else {BY_PROFILE}",
        "FIELD is set without a field that it requires: kg.superseded_at without kg.deprecated_by, "
        "or coefficient without coefficient_source",
        "Add the other field, or remove this one.",
    ),
    "KG305": (
        "error; with several links, warning",
        "The target is not one wikilink",
        "Write one [[wikilink]], in quotes, and an entry for each target.",
    ),
    "KG332": (
        "error; [in doubt](validate.md#target_id), warning",
        "target_id is not the target's id",
        "Correct target_id or the link. The edge follows the link.",
    ),
}


def cell(text):
    return " ".join(text.split()).replace("|", "\\|")


def findings():
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "edge-ontology.yaml")).write_text(SAMPLE)
        rules = compile_rulebook(read_ontology(path), compile_model(load_settings(folder)).rules).rules
    rows = {"KG001": ("error", "A PATH does not exist", "Check its spelling.", "")}
    rows[INCONSISTENT] = ("error", "The notes and the axioms [cannot all be true](reasoning.md)", REMEDY, "")
    rows |= {code: ("warning", *words, "") for code, words in FILE_FINDINGS.items()}
    for rule in rules.values():
        severity = "error" if rule.severity == f"{SH}Violation" else "warning"
        if rule.code in ("KG120", "KG121", "KG122"):
            severity = "as the vocabulary says"
        elif rule.code in FIELD_CODES:
            rows[rule.code] = (
                "error, or as the rule says",
                *FIELD_FINDINGS.get(rule.code, (rule.message, rule.remedy)),
                "",
            )
            continue
        elif rule.code in rows and rows[rule.code][0] != severity:
            severity = "error; in shorthand, warning"
        elif rule.code in rows and rule.code in ("KG331", "KG608") and not rule.fixable:
            continue
        mends = "case and separators" if rule.code == "KG608" else "yes" * rule.fixable
        rows[rule.code] = (severity, rule.message.replace("EDGE_", "EDGE"), rule.remedy, mends)
    rows |= {code: (*words, "") for code, words in SEVERAL_CAUSES.items()}
    return [
        "# Findings\n",
        "What [`validate`](validate.md) can report. Each code but KG001, KG524, KG525 and KG700 is a SHACL",
        "shape, in `shapes/` or generated from the ontology; TYPE, EDGE, FIELD and VALUES stand for the ontology's",
        "own. KG520 to KG525 need [`--links`](validate.md#links). A shape of your own that has no `kg:code`",
        "is KG900.\n",
        "| code | severity | finding | remedy | `fix` mends it |",
        "| --- | --- | --- | --- | --- |",
        *(f"| {code} | " + " | ".join(map(cell, rows[code])) + " |" for code in sorted(rows)),
    ]


def queries():
    lines = [
        "# Named queries\n",
        "`kg2rdf query NAME` runs one, and `kg2rdf query NAME --show` prints it to copy and change. Those under",
        "`paper/` need `--paper FOLDER`.\n",
        "| name | what it gives | parameters |",
        "| --- | --- | --- |",
    ]
    for query in map(named_query, query_names()):
        parameters = ", ".join(f"`{item.name}`" for item in query.parameters)
        lines.append(
            f"| [`{query.name}`](../queries/{query.name}.rq) | {cell(query.summary)} | {parameters} |"
        )
    return lines


def leaves(command, name):
    context = typer.Context(command)
    children = command.list_commands(context) if hasattr(command, "list_commands") else []
    if not children:
        yield name, command
    for child in children:
        if not (found := command.get_command(context, child)).hidden:
            yield from leaves(found, f"{name} {child}")


def commands():
    def options(parameters):
        records = [item.get_help_record(typer.Context(root)) for item in parameters]
        rows = [f"| `{record[0]}` | {cell(record[1])} |" for record in records if record]
        return ["| | |", "| --- | --- |", *rows, ""] if rows else []

    root = typer.main.get_command(app)
    found = dict(leaves(root, "kg2rdf"))
    shared = inspect.signature(VaultOptions).parameters
    lines = [
        "# Commands\n",
        "Exit status: 0 fine, 1 findings or a failed check, 2 bad usage or input,",
        "141 [a closed pipe](command-line.md). Progress and warnings go to stderr.",
        "`NO_COLOR` turns colour off, and `kg2rdf --install-completion` sets up your shell. A NOTE is an id, path,",
        "file name, title or alias. `--help` on a command gives examples.\n",
        "Commands that read a vault share these options, which [`kg2rdf.toml`](configuration.md) can also hold:\n",
        *options(item for item in found["kg2rdf validate"].params if item.name in shared),
    ]
    for name, command in found.items():
        lines += [f"## {name}\n", cell(re.split(r"\n\s*\n", command.help)[0]) + "\n"]
        lines += options(item for item in command.params if item.name not in shared)
    return lines


def pages():
    made = {"findings.md": findings(), "queries.md": queries(), "commands.md": commands()}
    return {DOCS / name: NOTICE + "\n".join(lines).rstrip() + "\n" for name, lines in made.items()}


if __name__ == "__main__":
    for page, text in pages().items():
        page.write_text(text, encoding="utf-8")
