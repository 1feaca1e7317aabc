"""Reads the vault as each of two revisions has it."""

import dataclasses
import functools
import io
import os
import sys
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.git import SUBMODULE, SYMLINK, Repository, Tree
from kg2rdf.base.paths import is_left_out, is_note, on_disk
from kg2rdf.base.settings import Settings
from kg2rdf.base.terms import ASSERTED, INFERRED, A
from kg2rdf.base.text import decode
from kg2rdf.changes.bookkeeping import is_bookkeeping
from kg2rdf.changes.revisions import Revision, files_at
from kg2rdf.core.mapping.iris import Iris
from kg2rdf.core.model import Model
from kg2rdf.session.mirror import Mirror, open_mirror, overrides_of
from kg2rdf.session.session import Session
from kg2rdf.session.snapshot import Snapshot

Graph = dict[str, tuple[str, ...]]
"""By subject, each predicate with its object after a space, in order. All are in N-Triples syntax."""


@dataclass(frozen=True)
class Version:
    """What is kept of a revision once its files are gone."""

    revision: Revision
    model: Model
    iris: Iris
    written: Graph
    inferred: Graph
    lone_texts: Mapping[str, str]
    """Of the notes at a path that the other revision lacks."""
    digests: Mapping[str, bytes]


def _graph(ntriples: bytes) -> Graph:
    said: dict[str, list[str]] = {}
    skips = functools.cache(is_bookkeeping)
    for line in io.TextIOWrapper(io.BytesIO(ntriples), encoding="utf-8", newline="\n"):
        subject, predicate, value = line.split(" ", 2)
        if not skips(value[:-3] if predicate == A else predicate):
            # Most pairs are said of many subjects, and in both revisions.
            said.setdefault(subject, []).append(sys.intern(f"{predicate} {value[:-3]}"))
    return {subject: tuple(sorted(pairs)) for subject, pairs in said.items()}


class _RevisionSession(Session):
    """Gathers its notices, so that they can be worded for the revision."""

    def __init__(self) -> None:
        self.current: Settings
        self.notices: list[str] = []
        super().__init__(lambda: self.current)

    def tell(self, message: str) -> None:
        self.notices.append(message)


class _Reader:
    """Both revisions pass through one folder and one session, so the second costs only what differs."""

    def __init__(self, mirror: Mirror, settings: Settings, infer: bool):
        self.mirror, self.infer, self.overrides = mirror, infer, overrides_of(settings)
        self.session = _RevisionSession()
        self.notices: list[str] = []
        self.where: dict[str, list[str]] = {}
        """The revisions in which the session gave each of its notices."""

    def _may_borrow(self, tree: Tree, path: str) -> bool:
        """What git cannot have a version of is the same on both sides, and so is a file named by an option."""
        repository, given = self.mirror.repository, self.overrides.get("ontology")
        is_given = given and os.path.exists(given) and path == repository.path_of(given)
        return bool(is_given) or self.mirror.is_unversioned(tree, path)

    def _note_unversioned(self, tree: Tree, settings: Settings) -> None:
        for full, (mode, _) in tree.items():
            if mode in (SYMLINK, SUBMODULE) and full.startswith(self.mirror.prefix):
                path, place = full[len(self.mirror.prefix) :], on_disk(self.mirror.top, full)
                has_notes = is_note(path) or mode == SUBMODULE or os.path.isdir(place)
                if has_notes and not is_left_out(path + "/" * (not is_note(path)), settings.exclude):
                    what = (
                        "is a repository of its own"
                        if mode == SUBMODULE
                        else "leads to what git does not hold"
                    )
                    self.notices.append(
                        f"{path} {what}. It is read as it is today, so its changes are not shown."
                    )

    def read(self, revision: Revision, tree: Tree, other: Collection[str]) -> Version:
        mirror, session = self.mirror, self.session

        def job(snapshot: Snapshot) -> Version:
            dataset, load = snapshot.dataset(self.infer), snapshot.files.load
            progress.step(f"Listing the statements of {revision}")
            lone = {path: load(path) for path in snapshot.names.notes if mirror.prefix + path not in other}
            session.notices += [f"{path} is not read: {reason}." for path, reason in snapshot.warnings]
            return Version(
                revision,
                snapshot.model,
                snapshot.iris,
                _graph(dataset.dump(ASSERTED)),
                _graph(dataset.dump(INFERRED)) if self.infer else {},
                {path: decode(data).text for path, data in lone.items() if isinstance(data, bytes)},
                {path: record[0] for path, record in snapshot.state.records.items()},
            )

        progress.step(f"Reading {revision}")
        try:
            settings = mirror.check_out(tree, self.overrides, functools.partial(self._may_borrow, tree))
            session.current = dataclasses.replace(settings, cache_dir=None, data=())
            version = session.read(job)
        except Kg2rdfError as error:
            raise mirror.about_working_copy(error, f"the vault in {revision}") from None
        self._note_unversioned(tree, settings)
        for notice in session.notices:
            for folder in (mirror.root, mirror.top):
                notice = notice.replace(f"{folder}{os.sep}", "")
            self.where.setdefault(notice, []).append(str(revision))
        session.notices.clear()
        return version


def read_versions(
    repository: Repository, settings: Settings, revisions: tuple[Revision, Revision], infer: bool
) -> tuple[Version, Version, list[str]]:
    """The two versions, and the notices that reading them gave."""
    with open_mirror(settings, repository, "diff") as (mirror, _):
        reader, prefix = _Reader(mirror, settings, infer), mirror.prefix
        trees = [files_at(repository, revision, prefix) for revision in revisions]
        before = reader.read(revisions[0], trees[0], trees[1])
        after = reader.read(revisions[1], trees[1], trees[0])
    empty = [str(version.revision) for version in (before, after) if not version.iris.names.notes]
    if len(empty) == 2:
        raise Kg2rdfError(
            f"Git has no note of this vault in {empty[0]} or in {empty[1]}. Check --root, and that git does not "
            "ignore the folder.",
            settings.root,
        )
    absent = [f"In {name}: {prefix or 'the vault'} has no notes, so it counts as empty." for name in empty]
    told = [f"In {' and '.join(dict.fromkeys(names))}: {notice}" for notice, names in reader.where.items()]
    return before, after, list(dict.fromkeys([*absent, *told, *reader.notices]))
