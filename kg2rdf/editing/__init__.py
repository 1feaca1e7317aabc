"""Edits notes by source position, so that only the bytes that must change do."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kg2rdf.editing.fixing import fix
    from kg2rdf.editing.linking import link
    from kg2rdf.editing.renaming import rename
    from kg2rdf.editing.rendering import render
    from kg2rdf.editing.result import EditResult, Skipped
    from kg2rdf.editing.supersession import deprecate

__all__ = ["EditResult", "Skipped", "deprecate", "fix", "link", "rename", "render"]

# Loaded on first use, so that importing the writer costs no more than the writer.
_MODULES = {
    "EditResult": "result",
    "Skipped": "result",
    "deprecate": "supersession",
    "fix": "fixing",
    "link": "linking",
    "rename": "renaming",
    "render": "rendering",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
