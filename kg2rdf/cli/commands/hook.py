"""`kg2rdf hook`. Installed hooks call `pre-commit` and `post-checkout`, so those never change their meaning."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kg2rdf.base.text import count
from kg2rdf.cli import console
from kg2rdf.cli.options import JsonOption, VaultOptions, argument, flag, new_app, with_vault_options

if TYPE_CHECKING:
    from kg2rdf.setup import HookResult

app = new_app("Guard the vault with git hooks.")
DryRun = Annotated[bool, flag("--dry-run", "Say what would change, and change nothing.")]
_ACTIONS = {
    "created": "installed",
    "added": "added to the hook that was there",
    "chained": "installed; it then runs the earlier hook, now {name}.before-kg2rdf",
    "updated": "updated",
    "unchanged": "already installed",
    "removed": "removed",
    "absent": "was not installed",
}


def _show(result: "HookResult", dry_run: bool, as_json: bool) -> None:
    if as_json:
        return console.emit_json(result.to_json())
    for hook in result.hooks:
        console.say(f"{hook.path}: {_ACTIONS[hook.action].format(name=hook.name)}")
    if dry_run:
        console.say("That was a dry run: nothing has changed.")


@app.command()
@with_vault_options
def install(options: VaultOptions, dry_run: DryRun = False, as_json: JsonOption = False) -> None:
    """Install the pre-commit and post-checkout hooks. Hooks that are there go on running.

    \b
    Example:
      kg2rdf hook install --root ~/notes
    """
    from kg2rdf.setup import install_hooks

    if options != VaultOptions(options.root):
        console.warn("kg2rdf: The hooks keep no option but --root. Put the others in kg2rdf.toml.")
    _show(install_hooks(options.open(), dry_run=dry_run), dry_run, as_json)


@app.command()
@with_vault_options
def uninstall(options: VaultOptions, dry_run: DryRun = False, as_json: JsonOption = False) -> None:
    """Take out what `hook install` put in.

    \b
    Example:
      kg2rdf hook uninstall --root ~/notes
    """
    from kg2rdf.setup import uninstall_hooks

    _show(uninstall_hooks(options.open(), dry_run=dry_run), dry_run, as_json)


@app.command("pre-commit")
@with_vault_options
def pre_commit(
    options: VaultOptions,
    files: Annotated[
        list[Path] | None, argument("[FILE]...", "Count these as staged too. From the working directory.")
    ] = None,
    strict: Annotated[bool, flag("--strict", "A warning blocks too.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Validate what is staged. Exit 1 if the commit should not go ahead.

    \b
    Example:
      git add people/ && kg2rdf hook pre-commit
    """
    from kg2rdf.cli.findings_text import show_findings
    from kg2rdf.setup import validate_staged

    result = validate_staged(options.open(), [os.path.abspath(file) for file in files or ()], strict=strict)
    if as_json:
        console.emit_json(result.to_json())
    elif result.findings:
        show_findings(result.findings)
        if result.blocking:
            codes = ", ".join(sorted({finding.code for finding in result.blocking}))
            console.say(
                f"The commit is blocked by {count(len(result.blocking), 'finding')} ({codes}) in what is staged."
            )
            console.say(
                "Mend the notes and `git add` them, or skip this check with `git commit --no-verify`."
            )
    raise typer.Exit(int(not result.passed))


@app.command("post-checkout")
@with_vault_options
def post_checkout(options: VaultOptions) -> None:
    """Bring the caches and the search index up to date.

    \b
    Example:
      kg2rdf hook post-checkout
    """
    from kg2rdf.setup import warm

    warm(options.open())
