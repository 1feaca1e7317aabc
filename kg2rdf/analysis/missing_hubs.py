"""`hubs`: the topics that want a map, and a draft of one."""

import json
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Unpack
from urllib.parse import quote

from kg2rdf.analysis.reading import Selection, read, require_count
from kg2rdf.analysis.report import Note, Report, note_of, notes_of
from kg2rdf.api.vault import Vault, workspace_of
from kg2rdf.base.errors import Kg2rdfError, did_you_mean
from kg2rdf.base.text import fold
from kg2rdf.derived.gaps import MISSING, Topic, gaps, topic_key, topics
from kg2rdf.derived.notegraph import NoteGraph
from kg2rdf.editing.writer import Change, write
from kg2rdf.vault.names import Names, without_md
from kg2rdf.vault.note import name_of

_NOT_IN_A_NAME = re.compile(r'[\x00-\x1f\\/:*?"<>|#^\[\]]+')
_NOT_IN_A_WIKILINK = re.compile(r"[\x00-\x1f#|^\[\]`]|%%").search
_MARKUP = re.compile(r"[\\`*_\[\]<>#$%]")
_LONGEST_NAME = 200


@dataclass(frozen=True)
class MissingHub(Report):
    topic: str
    kind: str
    """missing note, tag or title phrase."""
    score: float
    components: int
    communities: int
    nearest: Note | None
    """The note that comes nearest to being the hub, and how many of the members it joins."""
    nearest_joins: int
    members: tuple[Note, ...]


@dataclass(frozen=True)
class MissingHubs(Report):
    missing: tuple[MissingHub, ...]
    omitted: int


@dataclass(frozen=True)
class Draft(Report):
    path: str
    topic: str
    members: tuple[Note, ...]
    text: str
    written: bool


def hubs(vault: Vault, *, limit: int = 10, **selection: Unpack[Selection]) -> MissingHubs:
    """Topics whose notes are scattered with no note that links them, by what a hub would join."""
    require_count("limit", limit)

    def job(graph: NoteGraph) -> MissingHubs:
        found = gaps(graph)
        missing = tuple(
            MissingHub(
                *(topic.name, topic.kind, score, components, communities),
                None if nearest is None else note_of(graph, nearest),
                0 if nearest is None else linked,
                notes_of(graph, topic.members),
            )
            for topic, score, components, communities, nearest, linked in found[:limit]
        )
        return MissingHubs(missing, len(found) - len(missing))

    return read(workspace_of(vault), selection, job)


def _find_topic(graph: NoteGraph, name: str) -> Topic:
    """One that `hubs` lists, or failing that any tag, missing note or title phrase."""
    listed, name = [gap.topic for gap in gaps(graph)], name.strip()
    known = [*listed, *sorted(topics(graph), key=lambda topic: -len(topic.members))]
    for key in (fold, topic_key):
        wanted = key(name)
        if found := next((topic for topic in known if key(topic.name) == wanted), None):
            return found
    hint = did_you_mean(name, [topic.name for topic in listed], 2) or " `kg2rdf graph hubs` lists topics."
    raise Kg2rdfError(f'No tag, missing note or title phrase is "{name}".{hint}')


def _place(topic: Topic, folder: str) -> str:
    """A missing note keeps the name that links give it, folders included, so that they then resolve."""
    parts = without_md(topic.name).split("/") if topic.kind == MISSING else [topic.name]
    names = [name for part in parts if (name := " ".join(_NOT_IN_A_NAME.sub(" ", part).split()).strip(". "))]
    names = [name.encode()[:_LONGEST_NAME].decode(errors="ignore") for name in names or ["Map"]]
    return posixpath.join(folder.strip("/") if len(names) == 1 else "", *names) + ".md"


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def _link(names: Names, path: str, source: str) -> str:
    name, title = name_of(path), names.title(path)
    if names.resolve(name, source) != (path, False, ()) or fold(name) == fold(name_of(source)):
        name = without_md(path)
    if _NOT_IN_A_WIKILINK(name):
        return f"[{_escaped(title)}]({quote(posixpath.relpath(path, posixpath.dirname(source) or '.'))})"
    return f"[[{name}]]" if title == name or _NOT_IN_A_WIKILINK(title) else f"[[{name}|{title}]]"


def _lines(graph: NoteGraph, topic: Topic, names: Names, place: str) -> Iterator[str]:
    def scalar(text: str) -> str:
        return text if re.fullmatch(r"[A-Za-z][\w-]*", text) else json.dumps(text, ensure_ascii=False)

    yield from ("---", f"{scalar(graph.settings.type_field)}: {scalar(graph.settings.map_type)}", "---", "")
    yield from (f"# {_escaped(topic.name)}", "")
    yield from (f"- {_link(names, graph.paths[note], place)}" for note in topic.members)


def write_hub(vault: Vault, topic: str, *, dry_run: bool = False, **selection: Unpack[Selection]) -> Draft:
    """Draft the map of a topic as a new note. A file that exists is never overwritten."""

    def job(graph: NoteGraph) -> Draft:
        assert graph.source.snapshot is not None
        names, found = graph.source.snapshot.names, _find_topic(graph, topic)
        place = _place(found, graph.settings.map_folder)
        # A second note of one name would take over the links that mean the first.
        if existing := names.resolve(without_md(place) if "/" in found.name else name_of(place), place).path:
            raise Kg2rdfError(
                "This note exists already, and is not overwritten. Add the links to it.", existing
            )
        text = "\n".join(_lines(graph, found, names, place)) + "\n"
        return Draft(place, found.name, notes_of(graph, found.members), text, not dry_run)

    draft = read(workspace_of(vault), selection, job)
    write(vault.root, Change(draft.path, None, draft.text.encode("utf-8", "replace")), dry_run=dry_run)
    return draft
