"""`deprecate`, and the chains that deprecated notes form."""

import datetime
from collections.abc import Iterator

from kg2rdf.base.chains import Chains
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.editing.draft import NoteDraft
from kg2rdf.editing.result import EditResult
from kg2rdf.editing.run import EditRun
from kg2rdf.editing.splices import UnsafeEdit
from kg2rdf.editing.values import Unquoted, is_blank
from kg2rdf.session.querying import to_day
from kg2rdf.session.vault import Vault
from kg2rdf.session.writer import Refused

_SEE = "`kg2rdf analyze` says how to settle that."


def _successor_id(run: EditRun, draft: NoteDraft) -> str | None:
    successor = run.facts(draft).successor
    return successor.text if successor else None


class SuccessorChains:
    def __init__(self, run: EditRun):
        self._run = run
        self._next: dict[str, str | None] = {}
        self._ids: dict[str | None, str | None] = {}
        """As pointers give them, since a successor whose frontmatter does not parse has no other."""
        self._chains = Chains(self._successor)

    def _successor(self, path: str) -> str | None:
        if path not in self._next:
            try:
                note_id = _successor_id(self._run, self._run.draft(path))
            except Refused:
                note_id = None
            names = self._run.names
            found = (names.with_id(note_id) or names.claiming(note_id)) if note_id else []
            self._next[path] = next(iter(found), None)
            self._ids[self._next[path]] = note_id
        return self._next[path]

    def walk(self, path: str) -> Iterator[str]:
        """This note and its successors in turn. In a loop, the last is one that came before."""
        seen = set()
        step: str | None = path
        while step:
            yield step
            if step in seen:
                return
            seen.add(step)
            step = self._successor(step)

    def ends_live(self, path: str) -> bool:
        """Whether its successors end, and in a note that is not deprecated."""
        if (end := self._chains.end(path)) is None:
            return False
        try:
            return not self._run.facts(self._run.draft(end.last)).deprecation
        except Refused:
            return True

    def collapse(self, draft: NoteDraft) -> None:
        """Point a deprecated note at the last note of its chain."""
        if not _successor_id(self._run, draft):
            return
        if (end := self._chains.end(draft.path)) is None:
            self._run.notices.append(f"{draft.path}: its successors run in a loop, so it has no head. {_SEE}")
            return
        if end.steps > 1:
            draft.fields["kg"]["deprecated_by"] = self._ids[end.last]
        if end.steps and not self.ends_live(end.last):
            self._run.notices.append(f"{end.last} ends a chain, and is deprecated with no successor. {_SEE}")


def deprecate(
    vault: Vault, old: str, *, by: str, date: str | datetime.date | None = None, dry_run: bool = False
) -> EditResult:
    """Mark the note `old` as replaced by the note `by`, on `date` or today."""
    day = None if date is None else to_day(date)
    run = EditRun(vault, dry_run)
    path, successor = run.names.find(old), run.names.find(by)
    run.refuse_passed_over(path)
    chains = SuccessorChains(run)
    chain = list(chains.walk(successor))
    if path == successor:
        raise Kg2rdfError("A note cannot replace itself. Name another with --by.", path)
    if path in chain:
        loop = " -> ".join([path, *chain[: chain.index(path) + 1]])
        raise Kg2rdfError(f"That would make a cycle: {loop}. Choose a successor that does not lead back.")
    if not (note_id := run.names.notes[successor].id):
        raise Kg2rdfError("The successor has no kg.id. `kg2rdf fix --migrate PATH` gives it one.", successor)
    if len(twins := run.names.with_id(note_id)) > 1:
        raise Kg2rdfError(
            f"Several notes have the id {note_id}: {', '.join(twins)}. Give each its own first."
        )
    if not chains.ends_live(successor):
        run.notices.append(f"{successor} is deprecated too, and leads to no live note. {_SEE}")
    elif chain[1:]:
        run.notices.append(f"{successor} is deprecated too. `kg2rdf fix --collapse-chains` skips past it.")

    def edit(draft: NoteDraft) -> None:
        if is_blank(draft.fields.get("kg")):
            draft.fields["kg"] = {}
        if not isinstance(block := draft.fields["kg"], dict):
            raise UnsafeEdit("kg is not a mapping. Write id and type on indented lines under it.")
        dated = _successor_id(run, draft) == note_id and not is_blank(block.get("superseded_at"))
        block |= {"status": "deprecated", "deprecated_by": note_id}
        if day or not dated:
            block["superseded_at"] = Unquoted((day or datetime.date.today()).isoformat())

    return run.finish_one(path, edit)
