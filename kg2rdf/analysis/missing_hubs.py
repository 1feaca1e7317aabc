"""`hubs`: the topics that want a map, and a draft of one."""

import json
import posixpath
import re
from collections.abc import Iterator
from typing import Unpack

from kg2rdf.analysis.computed import QueryRun
from kg2rdf.analysis.notegraph import NoteGraph
from kg2rdf.analysis.report import Note, Report
from kg2rdf.analysis.selection import Selection, require_count, with_graph
from kg2rdf.analysis.topics import MISSING, Gap, Topic, topic_key, topics
from kg2rdf.base.errors import Kg2rdfError, did_you_mean
from kg2rdf.base.text import fold
from kg2rdf.core.notes.names import Names, without_md
from kg2rdf.core.notes.note import name_of
from kg2rdf.core.notes.spelling import link_name, markdown_link, relative_path, safe_name, wikilink
from kg2rdf.session.vault import Vault
from kg2rdf.session.writer import Change, write

_NOT_IN_A_WIKILINK = re.compile(r"[\x00-\x1f#|^\[\]`]|%%").search
_MARKUP = re.compile(r"[\\`*_\[\]<>#$%]")
_LONGEST_NAME = 200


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


class NoTopic(Report):
    topic: str
    kind: str
    notes: int
    reason: str


class MissingHubs(Report):
    missing: tuple[MissingHub, ...]
    omitted: int
    states: tuple[NoTopic, ...] = ()
    """What would be listed if it did not say a note's state or form."""


class HubDraft(Report):
    path: str
    topic: str
    members: tuple[Note, ...]
    text: str
    written: bool


def _scored_gaps(run: QueryRun) -> list[tuple[Gap, float]]:
    return [(run.computed_for(run.gaps, "topic", topic), score) for topic, score in run.rows("topic score")]


def hubs(vault: Vault, *, limit: int = 10, **selection: Unpack[Selection]) -> MissingHubs:
    """Topics whose notes are scattered with no note that links them, by what a hub would join."""
    require_count("limit", limit)

    def job(graph: NoteGraph) -> MissingHubs:
        found = _scored_gaps(run := QueryRun(graph, "graph/hubs"))
        missing = tuple(
            MissingHub(
                *(topic.name, topic.kind, score, len(components), len(communities)),
                None if nearest is None else graph.note(nearest),
                0 if nearest is None else linked,
                graph.notes(topic.members),
            )
            for (topic, _, components, communities, nearest, linked), score in found[:limit]
        )
        listed = {gap.topic.name for gap, _ in found}
        states = (
            NoTopic(name, kind, len(members), reason)
            for (name, kind, members), *_ in run.gaps.values()
            if name not in listed and (reason := run.states.get((name, kind)))
        )
        largest_first = sorted(states, key=lambda state: (-state.notes, state.topic))
        return MissingHubs(missing, len(found) - len(missing), tuple(largest_first))

    return with_graph(vault.session, selection, job, kept_as=("hubs", limit))


def _find_topic(graph: NoteGraph, name: str) -> Topic:
    """One that `hubs` lists, or failing that any tag, missing note or title phrase."""
    listed, name = [gap.topic for gap, _ in _scored_gaps(QueryRun(graph, "graph/hubs"))], name.strip()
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
    names = [name for part in parts if (name := safe_name(part, _LONGEST_NAME))] or ["Map"]
    return posixpath.join(folder.strip("/") if len(names) == 1 else "", *names) + ".md"


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def _link(names: Names, path: str, source: str) -> str:
    name, title = link_name(names, path, source, by_label=False), names.title(path)
    if name and fold(name) == fold(name_of(source)):  # it would mean the hub, once that exists
        name = without_md(path)
    if not name or _NOT_IN_A_WIKILINK(name):
        return markdown_link(_escaped(title), relative_path(path, source))
    return wikilink(name, None if _NOT_IN_A_WIKILINK(title) else title)


def _lines(graph: NoteGraph, topic: Topic, names: Names, place: str) -> Iterator[str]:
    def scalar(text: str) -> str:
        return text if re.fullmatch(r"[A-Za-z][\w-]*", text) else json.dumps(text, ensure_ascii=False)

    yield from ("---", f"{scalar(graph.settings.type_field)}: {scalar(graph.settings.map_type)}")
    # Where the file could not take the name that links give it, an alias lets them find it.
    if topic.kind == MISSING and not fold(f"/{place}").endswith(
        fold(f"/{without_md(topic.name).lstrip('/')}.md")
    ):
        yield f"aliases: [{json.dumps(topic.name, ensure_ascii=False)}]"
    yield from ("---", "", f"# {_escaped(topic.name)}", "")
    yield from (f"- {_link(names, graph.paths[note], place)}" for note in topic.members)


def write_hub(vault: Vault, topic: str, *, dry_run: bool = False, **selection: Unpack[Selection]) -> HubDraft:
    """Draft the map of a topic as a new note. A file that exists is never overwritten."""

    def job(graph: NoteGraph) -> HubDraft:
        names, found = graph.vault.names, _find_topic(graph, topic)
        place = _place(found, graph.settings.map_folder)
        # A second note of one name would take over the links that mean the first.
        if existing := names.resolve(without_md(place) if "/" in found.name else name_of(place), place).path:
            raise Kg2rdfError(
                "This note exists already, and is not overwritten. Add the links to it.", existing
            )
        text = "\n".join(_lines(graph, found, names, place)) + "\n"
        return HubDraft(place, found.name, graph.notes(found.members), text, not dry_run)

    draft = with_graph(vault.session, selection, job)
    write(vault.root, Change(draft.path, None, draft.text.encode("utf-8", "replace")), dry_run=dry_run)
    return draft
