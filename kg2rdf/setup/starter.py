"""`init`: a configuration and an ontology to edit."""

import dataclasses
import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.files import made_if_used, shipped
from kg2rdf.base.paths import PathLike
from kg2rdf.base.settings import CONFIG_NAME, ONTOLOGY_NAME, Limits, find_root, load_settings
from kg2rdf.base.terms import DEFAULT_BASE
from kg2rdf.core.ontology.reader import read_ontology
from kg2rdf.session.writer import Change, write_all
from kg2rdf.setup.tables import feature_tables

_HEADER = """\
## Settings for kg2rdf. The folder that holds this file is the vault's root, and paths start there.
## To change a setting, take the # from its line. Each shows its default, unless it says "such as".
"""
_SETTINGS: dict[str, tuple[str, object]] = {
    "ontology": ("The node types, edge types and field values that notes may use.", ONTOLOGY_NAME),
    "base": ("The start of every note's IRI. Set your own before you publish an export.", DEFAULT_BASE),
    "exclude": ("Files and folders to leave out, such as:", ["templates", "*.excalidraw.md"]),
    "links": ("Whether `validate` also checks body links and their anchors.", False),
    "strict": ("Whether a warning fails `validate` and the pre-commit hook.", False),
    "select": ("Report only these codes, or codes that start so, such as:", ["KG1", "KG3"]),
    "ignore": ("Never report these, such as:", ["KG110"]),
    "baseline": ("Earlier `validate --json` output, so that only new findings count, such as:", "known.json"),
    "shapes": ("Your own SHACL, run beside the built-in shapes, such as:", ["shapes.ttl"]),
    "axioms": ("Your own OWL, to reason with, such as:", ["axioms.ttl"]),
    "engine": ('"fast", or "reference" for rdflib, owlrl and pySHACL.', "fast"),
    "cache": ("Whether to keep the graph and the search index between runs.", True),
    "cache_dir": ("Where to keep them in place of your system's cache folder, such as:", ".kg2rdf-cache"),
}


@dataclass(frozen=True)
class InitResult:
    root: Path
    created: tuple[str, ...]
    kept: tuple[str, ...]
    """Files that were there already."""
    diff: str
    dry_run: bool

    def to_json(self) -> dict[str, Any]:
        report = {"root": str(self.root), "created": list(self.created), "kept": list(self.kept)}
        return report | {"dry_run": self.dry_run} | ({"diff": self.diff} if self.dry_run else {})


def _line(key: str, value: object) -> str:
    return f"{key} = {json.dumps(value, ensure_ascii=False)}".replace("\x7f", "\\u007f")


def _config_text(given: Mapping[str, object]) -> str:
    parts = [
        f"## {meaning}\n{_line(key, given[key]) if key in given else '# ' + _line(key, shown)}\n"
        for key, (meaning, shown) in _SETTINGS.items()
    ]
    parts.append(
        '## Frontmatter keys and inline fields that make edges, such as:\n[edge_keys]\n# up = "part_of"\n'
    )
    tables = {"limits": ("What is larger than this is reported and not read.", Limits())} | feature_tables()
    for name, (meaning, defaults) in tables.items():
        lines = "".join(f"# {_line(key, value)}\n" for key, value in dataclasses.asdict(defaults).items())
        parts.append(f"## {meaning}\n[{name}]\n{lines}")
    parts.append("## The defaults of `kg2rdf serve`, such as:\n[serve]\n# port = 8080\n")
    return "\n".join([_HEADER, *parts])


def init(
    root: PathLike | None = None,
    *,
    ontology: PathLike | None = None,
    base: str | None = None,
    exclude: Sequence[str] = (),
    dry_run: bool = False,
) -> InitResult:
    """Write kg2rdf.toml and a copy of the shipped ontology, making the folder if need be. Nothing is overwritten.

    `ontology`, `base` and `exclude` become settings. A vault that has an ontology gets no second one.
    """
    folder = Path(os.path.abspath(os.path.expanduser(root))) if root is not None else find_root()
    with made_if_used(folder):
        settings = load_settings(folder, ontology=ontology, base=base)
        folder = settings.root
        given: dict[str, object] = {"base": base} if base else {}
        if exclude:
            given["exclude"] = [exclude] if isinstance(exclude, str) else list(exclude)
        if ontology and (own := settings.ontology):
            read_ontology(own)
            given["ontology"] = (own.relative_to(folder) if own.is_relative_to(folder) else own).as_posix()
        files = {CONFIG_NAME: _config_text(given).encode(errors="replace")}
        if settings.ontology in (None, folder / ONTOLOGY_NAME):
            files[ONTOLOGY_NAME] = shipped("ontology", ONTOLOGY_NAME).read_bytes()
        kept = [name for name in files if os.path.lexists(folder / name)]
        if given and CONFIG_NAME in kept and settings.config.text.encode() != files[CONFIG_NAME]:
            message = f"It exists already, and is not overwritten. Set {' and '.join(given)} in it yourself."
            raise Kg2rdfError(message, folder / CONFIG_NAME)
        changes = [Change(name, None, data) for name, data in files.items() if name not in kept]
        for refusal in write_all(folder, changes, dry_run=dry_run):
            raise Kg2rdfError(refusal.message, folder / (refusal.path or ""))
    diff = "".join(change.diff() for change in changes)
    return InitResult(folder, tuple(change.path for change in changes), tuple(kept), diff, dry_run)
