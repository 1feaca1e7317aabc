"""The `regress` command."""

from pathlib import Path
from typing import Annotated

from kg2rdf.cli import console
from kg2rdf.cli.options import (
    DbOption,
    JsonOption,
    SemanticOption,
    VaultOptions,
    argument,
    option,
    with_vault_options,
)


@with_vault_options
def regress(
    options: VaultOptions,
    cases: Annotated[Path, argument("CASES.yaml", "Queries, and the note for each.")],
    save: Annotated[Path | None, option("FILE", "Keep this run, to compare with.")] = None,
    compare: Annotated[
        Path | None, option("FILE", "A saved run. A guard may not be widened unexplained.")
    ] = None,
    semantic: SemanticOption = False,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check that queries still find their notes. Exit 1 if a target or a guard does not.

    \b
    The file:
      cases:
        - {query: forgetting curve, path: notes/memory.md, top: 3, kind: guard}

    \b
    Examples:
      kg2rdf regress cases.yaml --save before.json
      kg2rdf regress cases.yaml --compare before.json
    """
    from kg2rdf import search
    from kg2rdf.cli.regress_text import show_regression

    report = search.regress(
        options.open([cases]), cases, save=save, compare=compare, semantic=semantic, db=db
    )
    console.finish(report, as_json, lambda _: show_regression(report, cases), failed=not report.passed)
