"""One run of an editing command: it drafts notes, sets aside those it cannot edit, and writes the rest."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.paths import on_disk
from kg2rdf.base.settings import Limits
from kg2rdf.core.mapping.facts import NoteFacts
from kg2rdf.core.notes.note import load
from kg2rdf.editing.draft import NoteDraft
from kg2rdf.editing.result import EditResult, Skipped
from kg2rdf.editing.splices import UnsafeEdit
from kg2rdf.session.vault import Vault
from kg2rdf.session.writer import Change, Refused, SaveSetAside, hard_link_notices, write_all


def check_text(*texts: str | None) -> None:
    for text in texts:
        if text and text.encode("utf-8", "replace").decode() != text:
            raise Kg2rdfError(f"{text!a} is not valid Unicode. Check the terminal's encoding.")


class EditRun:
    def __init__(
        self,
        vault: Vault,
        dry_run: bool,
        drafted_as: type[NoteDraft] = NoteDraft,
        unsaved: Mapping[str, bytes] | None = None,
    ):
        """`unsaved` is an editor's text, by path, which a dry run takes in place of those files."""
        assert dry_run or not unsaved
        self._unsaved = unsaved or {}
        self.root = vault.root
        self.drafted_as = drafted_as
        self.dry_run = dry_run
        self.settings, self.names, self.ontology, self.schema = vault.session.read(
            lambda now: (now.settings, now.names, now.model.ontology, now.model.schema), lambda _: frozenset()
        )
        self.changes: dict[str, Change] = {}
        self.skipped: dict[str, Skipped] = {}
        self.notices: list[str] = []
        self._parted: dict[str, str] = {}

    def load(self, path: str, limits: Limits | None = None) -> bytes | str:
        """A file's bytes, or the reason that they cannot be had."""
        data = self._unsaved.get(path)
        return load(self.root, path, limits or self.settings.limits) if data is None else data

    def draft(self, path: str) -> NoteDraft:
        data = self.load(path)
        if isinstance(data, str):
            raise Refused(f"It cannot be read: {data}.", path)
        return self.drafted_as(path, data, self.settings.limits)

    def facts(self, draft: NoteDraft) -> NoteFacts:
        """What the note said before the edit."""
        return NoteFacts(draft.note, self.schema)

    def _is_second_name(self, path: str) -> bool:
        """Whether this is a symlink to another file, which gets the edit under its own name."""
        if not os.path.islink(place := on_disk(self.root, path)):
            return False
        real = os.path.relpath(os.path.realpath(place), os.fsencode(self.root))
        first = real.decode("utf-8", "surrogateescape").replace(os.sep, "/")
        return first in (self.names.notes if path in self.names.notes else self.names.files_called(first))

    def files(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        """Those that can be opened, with their bytes. The others are skipped."""
        paths = sorted(paths)
        for done, path in enumerate(paths):
            progress.step("Editing", done, len(paths))
            if self._is_second_name(path):
                continue
            if path not in self.names.notes and not os.path.isfile(on_disk(self.root, path)):
                continue  # a dead symlink or a pipe
            if isinstance(data := self.load(path), str):
                self.skipped[path] = Skipped(path, f"It cannot be read: {data}.", unreadable=True)
            else:
                yield path, data

    def drafts(self, paths: Iterable[str]) -> Iterator[NoteDraft]:
        """The notes that can be opened. The others are skipped."""
        return (self.drafted_as(path, data, self.settings.limits) for path, data in self.files(paths))

    def readable(self, draft: NoteDraft) -> bool:
        """Whether its frontmatter can be edited. If not, the note is skipped."""
        if flaw := draft.unreadable:
            reason = f"{flaw.text[0].upper()}{flaw.text[1:]}."
            self.skipped[draft.path] = Skipped(draft.path, reason, flaw.line, unreadable=True)
        return not flaw

    def edit(self, draft: NoteDraft, edit: Callable[[NoteDraft], None]) -> None:
        """Keep the change that `edit` makes for `finish`, or skip the note."""

        def edited() -> Change | None:
            edit(draft)
            return draft.change()

        self.keep(draft.path, edited)

    def keep(self, path: str, make: Callable[[], Change | None]) -> None:
        """The same for any file."""
        self.changes.pop(path, None)
        try:
            if change := make():
                self.changes[path] = change
        except UnsafeEdit as error:
            self.skipped[path] = Skipped(path, str(error))
        except Kg2rdfError as error:
            self.skipped[path] = Skipped(path, error.message, error.line)

    def _write_all(self, dry_run: bool) -> list[Refused]:
        self._parted |= hard_link_notices(self.root, self.changes.values())
        return write_all(self.root, list(self.changes.values()), dry_run=dry_run)

    def write(self, dry_run: bool) -> bool:
        """Write the changes, or only vet them. A refused one becomes a skip. True if there was none."""
        refusals = self._write_all(dry_run)
        for refusal in refusals:
            path = self.changes.pop(refusal.path or "").path
            self.skipped[path] = Skipped(path, refusal.message)
        return not refusals

    def result(self) -> EditResult:
        changes = [self.changes[path] for path in sorted(self.changes)]
        skipped = [self.skipped[path] for path in sorted(self.skipped)]
        parted = [self._parted[change.path] for change in changes if change.path in self._parted]
        return EditResult(self.dry_run, changes, skipped, list(dict.fromkeys(self.notices + parted)))

    def finish(self) -> EditResult:
        self.write(self.dry_run)
        return self.result()

    def refuse_passed_over(self, path: str) -> None:
        """For an edit that would add what the graph does not read in such a note."""
        if self.settings.passes_over(path):
            reason = "The profile passes over this note for its name or folder, so the edit would not count."
            raise Kg2rdfError(f"{reason} Rename or move it first.", path)

    def finish_one(self, path: str, edit: Callable[[NoteDraft], None]) -> EditResult:
        """Edit one note. With nothing else to go on with, a failure is an error."""
        for attempts_left in (2, 1, 0):
            draft = self.draft(path)
            if self.readable(draft):
                self.edit(draft, edit)
            if skipped := self.skipped.get(path):
                raise Refused(skipped.reason, path, skipped.line)
            try:
                for refusal in self._write_all(self.dry_run):
                    raise refusal
                break
            except SaveSetAside:
                raise
            except Refused:  # if another run wrote first, edit what it wrote
                if not attempts_left or self.draft(path).data == draft.data:
                    raise
        return self.result()
