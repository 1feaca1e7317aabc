"""The steps that advice is made of: a command to paste, or one edit at one line of a note."""

import functools
from collections.abc import Iterable, Sequence

from kg2rdf.analysis.pasting import note_argument, path_argument, vault_options
from kg2rdf.analysis.report import Report
from kg2rdf.base.escaping import shell_command
from kg2rdf.base.grouping import grouped
from kg2rdf.base.text import with_and
from kg2rdf.core.mapping.facts import FIELD, RELATIONSHIP, Edge
from kg2rdf.core.mapping.references import target_of
from kg2rdf.core.notes.spelling import link_name
from kg2rdf.session.snapshot import Snapshot

_MOST_PATHS = 10


class Written(Report):
    """An edge as a note has it, by titles."""

    source: str
    edge: str
    target: str
    path: str | None
    line: int | None


class Step(Report):
    """Either a `command`, or an `edit` to make at `path` and `line`."""

    command: str | None = None
    edit: str | None = None
    path: str | None = None
    line: int | None = None


class Option(Report):
    """One way to settle a conflict: all of its steps, in their order."""

    when: str
    steps: tuple[Step, ...]


def option(when: str, steps: Iterable[Step]) -> Option:
    """Edits come first, and from the end of a file, so that no step moves the line of a later one."""
    ordered = sorted(dict.fromkeys(steps), key=lambda s: (bool(s.command), s.path or "", -(s.line or 0)))
    return Option(when, tuple(ordered))


def _keys(names: Sequence[str]) -> str:
    return with_and([f"`{name}`" for name in names])


def _path_arguments(paths: Iterable[str]) -> list[str]:
    return [path_argument(path) for path in sorted(paths)]


class StepWriter:
    """Notes are given by their paths."""

    def __init__(self, snapshot: Snapshot):
        self._names, self._settings = snapshot.names, snapshot.settings
        self.facts = functools.cache(snapshot.facts)
        self._edges_by_line = functools.cache(
            lambda path: grouped((edge.line, edge) for edge in self.facts(path).edges if not edge.withdrawn)
        )

    @functools.cached_property
    def _options(self) -> tuple[str, ...]:
        return vault_options(self._settings)

    def name(self, path: str) -> str:
        return note_argument(self._names, path)

    def command(self, *words: str) -> Step:
        options = () if {"--root", "--"}.intersection(words) else self._options
        return Step(shell_command(*words, *options))

    def can_link(self, source: str, target: str) -> bool:
        return bool(link_name(self._names, target, source))

    def link(self, source: str, edge: str, target: str) -> Step:
        """`relationships` would make a plain note a graph note that lacks its `kg`."""
        form = [] if self.facts(source).note.kg else ["--as-field"]
        return self.command("link", self.name(source), edge, self.name(target), *form)

    def deprecate(self, path: str, by: str, *more: str) -> Step:
        return self.command("deprecate", self.name(path), "--by", self.name(by), *more)

    def collapse(self, paths: Sequence[str]) -> list[Step]:
        """With no PATH, the command takes every chain."""
        is_listed = len(paths) <= _MOST_PATHS and all(map(str.isprintable, paths))
        listed = _path_arguments(paths) if is_listed else []
        return [self.command("fix", "--collapse-chains", *listed)] if paths else []

    def migrate(self, paths: Sequence[str]) -> list[Step]:
        return [self.command("fix", "--migrate", *_path_arguments(paths))] if paths else []

    def _in_kg(self, path: str, *keys: str, more: str = "") -> Step:
        block = self.facts(path).note.kg
        present = [key for key in keys if key in block] or keys
        line = min((block[key].line for key in present if key in block), default=None)
        return Step(edit=f"under `kg`, remove {_keys(present)}{more}", path=path, line=line)

    def _says_deprecated(self, path: str) -> bool:
        status = self.facts(path).status
        return bool(status and status.text == "deprecated")

    def revive(self, path: str) -> Step:
        return self._in_kg(path, *["status"] * self._says_deprecated(path), "deprecated_by", "superseded_at")

    def drop_successor(self, path: str) -> Step:
        more = "" if self._says_deprecated(path) else ", and set `status: deprecated`"
        return self._in_kg(path, "deprecated_by", "superseded_at", more=more)

    def remove_value(self, path: str, key: str, value: str) -> Step:
        facts = self.facts(path)
        inline = (
            field.line for field in facts.note.inline_fields() if field.key == key and value in field.value
        )
        line = next((item.line for item in facts.field(key) if item.text == value), next(inline, None))
        return Step(edit=f"remove `{value}` from `{key}`", path=path, line=line)

    def _as_written(self, written: Written) -> Edge | None:
        def title(edge: Edge) -> str:
            path = target_of(self._names, written.path or "", edge, None)
            return self._names.title(path) if path else edge.target.text

        on_line = self._edges_by_line(written.path).get(written.line or 0, []) if written.path else []
        there = [edge for edge in on_line if edge.type == written.edge]
        return next((edge for edge in there if len(there) == 1 or title(edge) == written.target), None)

    def _link_text(self, path: str, edge: Edge) -> str:
        """With its heading and its label, so that a search for it finds it."""
        assert edge.link
        note, link = self.facts(path).note, edge.link
        text, start = (edge.node.string, 0) if edge.node else (note.text, note.body_start)
        found = (text or "")[start + link.start : start + link.end]
        return found if found.startswith("[") else f"[[{link.name}]]"

    def on_relationship(self, written: Written, what: str) -> Step:
        edge = self._as_written(written)
        kind = edge.written_type if edge else written.edge
        link = self._link_text(written.path or "", edge) if edge else f"[[{written.target}]]"
        return Step(edit=f"{what} in the `{kind}` entry for `{link}`", path=written.path, line=written.line)

    def withdraw(self, written: Written) -> Step:
        """Only an object under `relationships` can have a status."""
        if written.edge == "deprecated_by" and written.path:
            return self.drop_successor(written.path)
        edge = self._as_written(written)
        if edge and edge.form == RELATIONSHIP:
            return self.on_relationship(written, "set `status: deprecated`")
        if not (edge and written.path):
            edit = f"remove the value of `{written.edge}` that names {written.target}"
        elif edge.form != FIELD and edge.node and len(self.facts(written.path).entry_edges(edge.node)) == 1:
            edit = f"remove the entry `{edge.node.string}`"
        else:
            edit = f"remove the link `{self._link_text(written.path, edge)}`"
        return Step(edit=edit, path=written.path, line=written.line)
