"""`kg2rdf ontology`."""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kg2rdf.base.files import write_output
from kg2rdf.base.terms import compact
from kg2rdf.base.text import count
from kg2rdf.cli import console
from kg2rdf.cli.options import JsonOption, VaultOptions, argument, new_app, option, with_vault_options

if TYPE_CHECKING:
    from kg2rdf.base.settings import Settings
    from kg2rdf.core.model import Model
    from kg2rdf.core.ontology.model import EdgeType

app = new_app("Check, show or compile the ontology in use.")
FileArgument = Annotated[Path | None, argument("[FILE]", "The same as --ontology.")]


def _settings(options: VaultOptions, file: Path | None = None) -> "Settings":
    return dataclasses.replace(options, ontology=file or options.ontology).open().session.settings()


def _model(settings: "Settings") -> "Model":
    from kg2rdf.core.model import compile_model

    return compile_model(settings)


def _facts(edge: "EdgeType", *left_out: str) -> list[tuple[str, str]]:
    return [
        (
            key,
            "yes"
            if value is True
            else ", ".join(map(compact, value))
            if isinstance(value, tuple)
            else str(value),
        )
        for key, value in dataclasses.asdict(edge).items()
        if (value or type(value) is int) and key not in left_out
    ]


@app.command()
@with_vault_options
def check(options: VaultOptions, file: FileArgument = None, as_json: JsonOption = False) -> None:
    """Report faults in the ontology file. Exit 1 if it has any.

    \b
    Example:
      kg2rdf ontology check --ontology edge-ontology.yaml
    """
    ontology = _model(_settings(options, file)).ontology
    if as_json:
        console.emit_json(
            [{"path": ontology.path, "line": p.line, "message": p.message} for p in ontology.problems]
        )
    else:
        for problem in ontology.problems:
            console.say(f"{console.paint(f'{ontology.path}:{problem.line}', 'bold')}: {problem.message}")
        size = f"{count(len(ontology.edges), 'edge type')} and {count(len(ontology.node_types), 'node type')}"
        console.say(
            f"{count(len(ontology.problems), 'problem') if ontology.problems else 'No problems'} in {size}."
        )
    raise typer.Exit(int(bool(ontology.problems)))


@app.command()
@with_vault_options
def show(
    options: VaultOptions,
    edge: Annotated[str | None, argument("[EDGE]", "An edge type or alias.")] = None,
    as_json: JsonOption = False,
) -> None:
    """List the edge types, node types and field values, or describe one edge type.

    \b
    Example:
      kg2rdf ontology show part_of
    """
    from kg2rdf.session.querying import edge_named

    ontology = _model(_settings(options)).ontology
    chosen = ontology.edges[edge_named(ontology, edge)] if edge else None
    if as_json:
        whole = {
            "version": ontology.version,
            "edges": {name: dataclasses.asdict(item) for name, item in ontology.edges.items()},
            "node_types": {name: dataclasses.asdict(item) for name, item in ontology.node_types.items()},
            "field_vocabularies": [dataclasses.asdict(item) for item in ontology.vocabularies],
        }
        console.emit_json(dataclasses.asdict(chosen) if chosen else whole)
    elif chosen:
        console.table([], _facts(chosen))
    else:
        rows = []
        for item in ontology.edges.values():
            facts = _facts(item, "name", "description", "inverse", "equivalent", "broader")
            rows.append(
                [item.name, item.inverse, "; ".join(k if v == "yes" else f"{k}: {v}" for k, v in facts)]
            )
        console.table(["edge", "inverse", "rules and aliases"], rows)
        console.say(f"\n{console.paint('Node types:', 'bold')} {', '.join(ontology.node_types)}")
        for field in ontology.vocabularies:
            console.say(
                f"{console.paint(f'{field.node_type} {field.field}:', 'bold')} {', '.join(field.values)}"
            )


@app.command("compile")
@with_vault_options
def compile_(
    options: VaultOptions,
    file: FileArgument = None,
    output: Annotated[
        Path | None, option("DIR", "Default: the vocabulary, to stdout.", "--output", "-o")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Write the OWL vocabulary and all the SHACL shapes, as vocabulary.ttl and shapes.ttl.

    \b
    Example:
      kg2rdf ontology compile --output build/
    """
    from kg2rdf.session.exporting import compiled_ontology

    settings = _settings(options, file)
    files = compiled_ontology(_model(settings), settings.links)
    if output is None:
        texts = {name: data.decode() for name, data in files.items()}
        return console.emit_json(texts) if as_json else console.emit(files["vocabulary.ttl"])
    for name, data in files.items():
        write_output(output / name, data)
    written = [str(output / name) for name in files]
    return (
        console.emit_json({"written": written}) if as_json else console.say("Wrote " + " and ".join(written))
    )
