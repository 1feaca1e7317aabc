"""The options that every command shares, and the vault that they describe."""

import functools
import inspect
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kg2rdf.base.errors import ClosureTooLarge, choose
from kg2rdf.base.settings import ENGINES, find_root
from kg2rdf.base.terms import DEFAULT_BASE

if TYPE_CHECKING:
    from kg2rdf.core.store.dataset import Dataset
    from kg2rdf.session.vault import Vault

Command = Callable[..., None]


def option(metavar: str, help: str, *flags: str, **more: Any) -> Any:
    """An option that takes a value. Without `flags` it is named after its parameter."""
    return typer.Option(*flags, metavar=metavar, help=help, **more)


def flag(name: str, help: str) -> Any:
    return typer.Option(name, help=help)


def argument(metavar: str, help: str) -> Any:
    return typer.Argument(metavar=metavar, help=help)


JsonOption = Annotated[bool, flag("--json", "Print one JSON document.")]
LinksOption = Annotated[bool, flag("--links", "Also check links, attachments, canvases and bases.")]
NoteArgument = Annotated[str, argument("NOTE", "An id, path, file name, title or alias.")]
DataOption = Annotated[
    list[Path] | None, option("FILE", "An RDF file to add to the graph. Repeatable.", "--data")
]
DbOption = Annotated[Path | None, option("FILE", "Keep the index here, not in the cache folder.", "--db")]
SemanticOption = Annotated[
    bool, flag("--semantic", "Also match by meaning. Needs the extra kg2rdf[semantic].")
]


def new_app(help: str | None = None) -> typer.Typer:
    # An explicit None for the help would hide a callback's docstring.
    given: dict[str, Any] = {"help": help} if help else {}
    return typer.Typer(**given, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


@dataclass(frozen=True)
class VaultOptions:
    root: Annotated[Path | None, option("VAULT", "The vault. Default: the nearest one.")] = None
    ontology: Annotated[Path | None, option("FILE", "An edge-ontology.yaml to use.")] = None
    base: Annotated[str | None, option("IRI", "The start of every note's IRI.")] = None
    engine: Annotated[str | None, option("NAME", "fast (default) or reference.")] = None
    exclude: Annotated[list[str] | None, option("GLOB", "Leave these out. Repeatable.")] = None
    no_cache: Annotated[bool, flag("--no-cache", "Read everything afresh, in memory.")] = False
    cache_dir: Annotated[Path | None, option("DIR", "Where caches are kept.")] = None

    def open(self, near: Sequence[Path] | None = None, data: Sequence[Path] | None = None) -> "Vault":
        """The vault. Without --root, it is the one that holds the first of the paths `near`."""
        from kg2rdf.session.vault import Vault

        return Vault(
            self.root or find_root(near[0] if near else None),
            ontology=self.ontology,
            base=self.base,
            engine=self.engine,
            exclude=self.exclude or (),
            cache=False if self.no_cache else None,
            cache_dir=self.cache_dir,
            data=data or (),
        )

    def paper(self, folder: Path) -> "Dataset":
        """The content graph of a document, for --paper."""
        from kg2rdf.paper.mapping import paper_dataset

        engine = choose("engine", self.engine or "fast", ENGINES)
        return paper_dataset(
            self.root / folder if self.root else folder, engine=engine, base=self.base or DEFAULT_BASE
        )

    def paths(self, paths: Sequence[Path] | None) -> list[Path]:
        """PATH arguments for the library, which takes a relative one from the root, as --root does."""
        return [path if self.root else Path(os.path.abspath(path)) for path in paths or ()]


def with_options(
    command: Command,
    target: str,
    group: type,
    names: Sequence[str] = (),
    make: Callable[..., Any] | None = None,
) -> Command:
    """Give a command the options that are the fields of `group`: all of them, or those with these names.

    They reach it together as its parameter `target`, which is a `group` or else what `make` makes of them.
    """
    fields = inspect.signature(group).parameters
    shared = [fields[name].replace(kind=inspect.Parameter.KEYWORD_ONLY) for name in names or fields]
    own = [item for item in inspect.signature(command).parameters.values() if item.name != target]

    @functools.wraps(command)
    def run(**values: Any) -> None:
        together = (make or group)(**{item.name: values.pop(item.name) for item in shared})
        try:
            command(**values, **{target: together})
        except ClosureTooLarge as error:
            way = "pass --no-infer" if "no_infer" in values else "leave out --infer" * ("infer" in values)
            raise error.with_advice(way and f"To go without inference, {way}.") from None

    run.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
    run.__annotations__ = {item.name: item.annotation for item in (*own, *shared)}
    return run


def with_vault_options(command: Command) -> Command:
    return with_options(command, "options", VaultOptions)
