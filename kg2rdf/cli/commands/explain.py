"""`kg2rdf explain`."""

from typing import Annotated

import typer

from kg2rdf.cli import console
from kg2rdf.cli.options import JsonOption, VaultOptions, new_app, with_vault_options

app = new_app()
_RULES = {
    "inverse": "the inverse of {0}",
    "symmetric": "from {0}, since {edge} is symmetric",
    "subproperty": "from {0}, by subproperty",
    "equivalent": "equivalent to {0}",
    "transitive": "from {0}, since {edge} is transitive",
    "axioms": "follows from your own axioms",
}


@app.command()
@with_vault_options
def explain(
    options: VaultOptions,
    source: Annotated[str, typer.Argument(metavar="NOTE", help="An id, path, file name, title or alias.")],
    edge: Annotated[str, typer.Argument(metavar="EDGE", help="An edge type or alias.")],
    target: Annotated[str, typer.Argument(metavar="NOTE", help="The other note.")],
    as_json: JsonOption = False,
) -> None:
    """Show why an edge holds, down to note and line. Exit 1 if it does not.

    \b
    Example:
      kg2rdf explain "The Mill" part_of "Analytical Engine"
    """
    found = options.open().explain(source, edge, target)
    claim = f"{found.source} {found.edge} {found.target}"
    if as_json:
        console.emit_json(found.to_json())
    elif not found.holds:
        console.say(f"{claim} does not hold: no note says so, and no rule gives it.")
    else:
        console.say(f"{console.paint(claim, 'bold')} holds:")
        for number, reason in enumerate(found.reasons, 1):
            premises = " and ".join(f"({n})" for n in reason.premises)
            why = (
                _RULES.get(reason.rule, "").format(premises, edge=reason.edge)
                or f"written at {reason.path}:{reason.line}"
            )
            console.say(f"  ({number}) {reason.source} {console.paint(reason.edge, 'cyan')} {reason.target}")
            console.say(f"      {console.paint(why, 'dim')}")
    raise typer.Exit(int(not found.holds))
