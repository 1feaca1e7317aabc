"""The options that every command shares, and the vault that they describe."""

import functools
import inspect
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kg2rdf.base.errors import choose
from kg2rdf.base.settings import ENGINES, find_root
from kg2rdf.base.terms import DEFAULT_BASE

if TYPE_CHECKING:
    from kg2rdf.core.store.dataset import Dataset
    from kg2rdf.session.vault import Vault

JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]


def new_app(help: str | None = None) -> typer.Typer:
    given: dict[str, Any] = (
        {"help": help} if help else {}
    )  # an explicit None would hide a callback's docstring
    return typer.Typer(**given, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


def _option(flag: str, metavar: str | None, text: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=text, show_default=False)


@dataclass(frozen=True)
class VaultOptions:
    root: Annotated[Path | None, _option("--root", "VAULT", "The vault. Default: the nearest one.")] = None
    ontology: Annotated[Path | None, _option("--ontology", "FILE", "An edge-ontology.yaml to use.")] = None
    base: Annotated[str | None, _option("--base", "IRI", "The start of every note's IRI.")] = None
    engine: Annotated[str | None, _option("--engine", "NAME", "fast (default) or reference.")] = None
    exclude: Annotated[list[str] | None, _option("--exclude", "GLOB", "Leave these out. Repeatable.")] = None
    no_cache: Annotated[bool, _option("--no-cache", None, "Read everything afresh, in memory.")] = False
    cache_dir: Annotated[Path | None, _option("--cache-dir", "DIR", "Where caches are kept.")] = None

    def open(self, near: Sequence[Path] | None = None) -> "Vault":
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


def with_vault_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the shared options. They reach it as its first parameter, a VaultOptions."""
    shared = inspect.signature(VaultOptions).parameters
    own = list(inspect.signature(command).parameters.values())[1:]

    @functools.wraps(command)
    def run(**values: Any) -> None:
        command(VaultOptions(**{name: values.pop(name) for name in shared}), **values)

    parameters = [*own, *(item.replace(kind=item.KEYWORD_ONLY) for item in shared.values())]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {item.name: item.annotation for item in parameters}
    return run
