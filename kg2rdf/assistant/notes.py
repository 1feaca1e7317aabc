"""Tools that find and read notes."""

from collections.abc import Callable
from typing import Annotated, Literal

import pyoxigraph as ox
from pydantic import Field

import kg2rdf.search
from kg2rdf.assistant.arguments import Limit, Note, under
from kg2rdf.assistant.bounds import LONGEST_TEXT, Json
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.terms import REL, key_of
from kg2rdf.base.text import unix_text
from kg2rdf.session.snapshot import Snapshot
from kg2rdf.session.vault import Vault


def _connections(snapshot: Snapshot, path: str) -> Json:
    note = {"note": ox.NamedNode(snapshot.iris.of(path))}
    edges = [
        {
            "edge": key_of(edge.removeprefix(REL)),
            "target": snapshot.iris.path(target) or target,
            "inferred": inferred,
        }
        for _, edge, target, inferred in snapshot.select("edges", note)
    ]
    return {"edges": edges, "backlinks": [source for *_, source in snapshot.select("backlinks", note)]}


def _kinds(snapshot: Snapshot, path: str) -> Json:
    obsidian, types = snapshot.settings.obsidian, snapshot.facts(path).types
    marks = {"template": obsidian.is_template(path), "excluded": obsidian.is_excluded(path)}
    names = list(dict.fromkeys(kind.name.text for kind in types))
    return {"types": names} | {name: True for name, holds in marks.items() if holds}


def _page(snapshot: Snapshot, name: str, offset: int) -> Json:
    settings, path = snapshot.settings, snapshot.names.find(name)
    under(settings.root, path)
    if isinstance(data := snapshot.files.load(path), str):
        raise Kg2rdfError(f"This note is not read: {data}.", path)
    text = unix_text(data)
    if offset > len(text):
        raise Kg2rdfError(f"The note has {len(text):,} characters. Give a smaller offset.", path)
    end = offset + LONGEST_TEXT
    page = {
        "path": path,
        "title": snapshot.names.title(path),
        "iri": snapshot.iris.of(path),
        "first_line": text.count("\n", 0, offset) + 1,
        "text": text[offset:end],
        "next_offset": end if end < len(text) else None,
    }
    return page if offset else page | _kinds(snapshot, path) | _connections(snapshot, path)


def note_tools(vault: Vault) -> list[Callable[..., Json]]:
    def search(
        query: Annotated[str, Field(description="Plain words. Nothing in them is syntax.")],
        limit: Limit = 10,
        tags: Annotated[tuple[str, ...], Field(description="Only notes with all of these tags.")] = (),
        type: Annotated[str, Field(description="Only notes of this type, or of one below it.")] = "",
        include_deprecated: bool = False,
        phrases: Annotated[tuple[str, ...], Field(description="Only notes with each of these exactly.")] = (),
        without: Annotated[tuple[str, ...], Field(description="Only notes with none of these words.")] = (),
        folders: Annotated[tuple[str, ...], Field(description="Only notes in any of these folders.")] = (),
        notes_only: Annotated[bool, Field(description="Leave out files that are not notes.")] = False,
    ) -> Json:
        """Find notes by their words, best first, each with its path, title and a snippet. A result with
        `file` is no note, and read_note does not open it. When nothing matches, `hints` may say why."""
        for folder in folders:
            under(vault.root, folder)
        return kg2rdf.search.search(
            vault,
            query,
            limit=limit,
            tags=tags,
            type=type or None,
            include_deprecated=include_deprecated,
            phrases=phrases,
            without=without,
            folders=folders,
            notes_only=notes_only,
        ).to_json()

    def read_note(
        note: Note,
        offset: Annotated[int, Field(ge=0, description="The next_offset of the page before.")] = 0,
    ) -> Json:
        """A note's Markdown, its IRI, its types, its typed edges (asserted and inferred) and the notes that link
        to it. A long note comes in pages."""
        return vault.session.read(lambda snapshot: _page(snapshot, note, offset))

    return [search, read_note]


def feedback_tool(vault: Vault) -> Callable[..., Json]:
    def feedback(
        query: Annotated[str, Field(description="The words that were searched for.")],
        path: Annotated[str, Field(description="The result's path, as search gave it.")],
        success: Annotated[bool, Field(description="Whether the note answered the question.")],
        event: Literal["read", "open", "cite", "edit", "test_pass", "test_fail", "requery"] = "read",
    ) -> Json:
        """Record what became of a search result. One that helped ranks higher for similar queries, and after
        test_fail or requery it ranks lower. This adds a line to the vault's feedback log and changes no note."""
        failure = event == "test_pass" and not success  # which would otherwise count as a success
        return kg2rdf.search.feedback(
            vault, query, path, event=event, success=success, failure=failure
        ).to_json()

    return feedback
