"""The options that choose which notes and edges a graph analysis sees."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

from kg2rdf.cli.options import VaultOptions, with_vault_options


def _selection(
    edges: Annotated[str, typer.Option(metavar="KIND", help="all, or typed for typed edges only.")] = "all",
    folder: Annotated[
        list[str] | None, typer.Option(metavar="PATH", help="Only notes in here, from the root. Repeatable.")
    ] = None,
    tag: Annotated[
        list[str] | None,
        typer.Option("--tag", metavar="TAG", help="Only notes with this tag. Two mean both."),
    ] = None,
    type: Annotated[
        list[str] | None, typer.Option("--type", metavar="TYPE", help="Only notes of this type. Repeatable.")
    ] = None,
    tag_edges: Annotated[bool, typer.Option("--tag-edges", help="Join the notes that share a tag.")] = False,
) -> None:
    """Only its signature is used."""


def with_selection(*, tag_edges: bool = False) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command the vault's options and these, which reach it as its second parameter, a Selection."""
    shared = {
        name: item.replace(kind=item.KEYWORD_ONLY)
        for name, item in inspect.signature(_selection).parameters.items()
        if tag_edges or name != "tag_edges"
    }

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        vault, _, *own = inspect.signature(command).parameters.values()

        @functools.wraps(command)
        def run(options: VaultOptions, **values: Any) -> None:
            command(options, {name: values.pop(name) for name in shared}, **values)

        run.__signature__ = inspect.Signature([vault, *own, *shared.values()])  # type: ignore[attr-defined]
        return with_vault_options(run)

    return decorate
