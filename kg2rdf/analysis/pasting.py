"""The words that make a suggested command right as it is pasted."""

import contextlib
from pathlib import Path

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.settings import Settings, find_root, load_settings
from kg2rdf.core.notes.names import Names


def _is_working_directory(root: Path) -> bool:
    try:
        return Path.cwd() == root == find_root()
    except OSError:  # it has been deleted
        return False


def vault_options(settings: Settings) -> tuple[str, ...]:
    """Those that open the same vault from the working directory."""
    options = [] if _is_working_directory(settings.root) else ["--root", str(settings.root)]
    try:
        unasked = load_settings(settings.root)
    except Kg2rdfError:  # an option stands in for a faulty setting
        unasked = Settings(settings.root, settings.config)
    if settings.ontology and settings.ontology != unasked.ontology:
        options += ["--ontology", str(settings.ontology)]
    for glob in settings.exclude:
        options += [] if glob in unasked.exclude else ["--exclude", glob]
    return tuple(options)


def path_argument(path: str) -> str:
    """A path that is not taken for an option."""
    return f"./{path}" if path.startswith("-") else path


def note_argument(names: Names, path: str) -> str:
    """What means just this note, is not taken for an option, and can be shown on one line."""
    for name in (path, f"./{path}", names.notes[path].id):
        with contextlib.suppress(Kg2rdfError):
            if name and name.isprintable() and name[0] != "-" and names.find(name) == path:
                return name
    return f"./{path}"
