"""The tools that change notes, offered only with `--allow-edits`."""

import threading
from collections.abc import Callable
from typing import Annotated, Any

from pydantic import Field

import kg2rdf.editing
from kg2rdf.assistant.arguments import DryRun, Edge, Note, Paths
from kg2rdf.assistant.bounds import Json
from kg2rdf.session.vault import Vault


def edit_tools(vault: Vault) -> list[Callable[..., Json]]:
    # Assistants call tools in parallel, and the writer refuses a note that changed after it was read.
    turn = threading.Lock()

    def edit(change: Callable[..., "kg2rdf.editing.EditResult"], *arguments: Any, **options: Any) -> Json:
        with turn:
            result = change(vault, *arguments, **options)
        return result.to_json() | {"diff": result.diff}

    def link(
        source: Note,
        edge: Edge,
        target: Note,
        note: Annotated[str, Field(description="A remark on the edge.")] = "",
        evidence: tuple[str, ...] = (),
        confidence: Annotated[str, Field(description="Such as high, medium or low.")] = "",
        dry_run: DryRun = False,
    ) -> Json:
        """Add the typed edge `source edge target` to the source note's frontmatter. Returns the diff.

        In a vault that writes its edges as plain properties, leave out note, evidence and confidence.
        """
        details = {"note": note or None, "evidence": evidence, "confidence": confidence or None}
        return edit(kg2rdf.editing.link, source, edge, target, dry_run=dry_run, **details)

    def deprecate(
        old: Note,
        by: Note,
        date: Annotated[str, Field(description="YYYY-MM-DD. Default: today.")] = "",
        dry_run: DryRun = False,
    ) -> Json:
        """Mark the note `old` as replaced by the note `by`. Nothing is deleted. Returns the diff."""
        return edit(kg2rdf.editing.deprecate, old, by=by, date=date or None, dry_run=dry_run)

    def fix(paths: Paths = (), dry_run: DryRun = False) -> Json:
        """Make the safe repairs: those findings that validate calls fixable. Returns the diff."""
        return edit(kg2rdf.editing.fix, paths, dry_run=dry_run)

    return [link, deprecate, fix]
