"""`kg2rdf doctor`."""

import typer

from kg2rdf.cli import console
from kg2rdf.cli.options import JsonOption, VaultOptions, new_app, with_vault_options

app = new_app()
_STYLES = {"ok": "green", "failed": "red", "skipped": "dim"}


@app.command()
@with_vault_options
def doctor(options: VaultOptions, as_json: JsonOption = False) -> None:
    """Check the configuration, ontology, git hooks, cache and search index.

    Exit 1, with the remedy, if one of them is wrong.

    \b
    Example:
      kg2rdf doctor --root ~/notes
    """
    from kg2rdf.setup.checkup import examine

    checkup = examine(options.open)
    if as_json:
        console.emit_json(checkup.to_json())
    else:
        for check in checkup.checks:
            console.say(
                f"{console.paint(f'{check.status:<8}', _STYLES[check.status])}{check.name:<15}{check.message}"
            )
            if check.remedy:
                console.say(f"{'':<23}{check.remedy}")
    raise typer.Exit(int(not checkup.ok))
