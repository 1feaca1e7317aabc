"""What renaming a field, a tag and a value share: which notes are read, and what the user is told."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator

from kg2rdf.base.errors import Kg2rdfError, did_you_mean
from kg2rdf.base.text import count, fold, listed
from kg2rdf.core.ontology.model import Ontology
from kg2rdf.editing.draft import NoteDraft
from kg2rdf.editing.mentions import file_mentions, query_lines, word_pattern
from kg2rdf.editing.result import Skipped
from kg2rdf.editing.run import EditRun, check_text

_LATE_FRONTMATTER = re.compile(r"\A\s*+<%.*?%>\s*+---\n(.*?)^---", re.DOTALL | re.MULTILINE)


def nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def checked_name(what: str, given: str) -> str:
    check_text(given)
    if not given.strip() or re.search(r"[\x00-\x1f\x7f]", given.strip()):
        raise Kg2rdfError(f"A {what} must be one line, and not empty.")
    return nfc(given.strip())


def _letters(text: str) -> str:
    return re.sub(r"[\s_-]", "", fold(text))


class TermRenaming(ABC):
    def __init__(self, run: EditRun, what: str, old: str, new: str):
        """`what` is how a message calls the old term, such as `the field "status"`."""
        if old == new:
            raise Kg2rdfError(f'The old and the new name are both "{old}". Give the new one second.')
        self.run, self.what, self.old, self.new = run, what, old, new
        self.seen = False
        """Whether any note has had the old term."""
        self.word = word_pattern(old)

    @abstractmethod
    def edit(self, draft: NoteDraft) -> None: ...

    @abstractmethod
    def terms(self, draft: NoteDraft) -> Iterable[str]:
        """Those of this kind that the note has, as written."""

    @abstractmethod
    def is_declared(self, ontology: Ontology) -> bool:
        """Whether the ontology uses the old term."""

    def lines_using(self, lines: list[tuple[int, str]]) -> list[int]:
        """Of the numbered lines of one query or file of settings, those that seem to use the old term."""
        return [number for number, line in lines if self.word.search(line)]

    def is_other_spelling(self, term: str) -> bool:
        return term not in (self.old, self.new) and _letters(term) == _letters(self.old)

    def _concerned(self, paths: Iterable[str]) -> Iterator[NoteDraft]:
        """The notes that may have the old term and can be edited. Those that cannot be are named."""
        run = self.run
        clue = max(
            re.findall("[a-z0-9]+", fold(self.old).rpartition("/")[2].partition("|")[0]), key=len, default=""
        )
        for draft in run.drafts(paths):
            concerned = clue in fold(draft.text) or "\\" in draft.yaml_text
            if not (concerned or run.names.notes[draft.path].unreadable):
                continue
            late = _LATE_FRONTMATTER.match(draft.text)
            if late and self.word.search(late[1]):
                reason = f"Its frontmatter comes after Templater code. Rename {self.what} there by hand."
                run.skipped[draft.path] = Skipped(draft.path, reason)
            elif (flaw := draft.unreadable) and self.word.search(draft.text):
                reason = f"It may have {self.what}, and is left as it was, because of this: {flaw.text}."
                run.skipped[draft.path] = Skipped(draft.path, reason, flaw.line)
            elif not draft.yaml_text or run.readable(draft):
                yield draft

    def _found_nowhere(self, paths: list[str]) -> None:
        terms = {term for draft in self.run.drafts(paths) for term in self.terms(draft)}
        where = "No note" if len(paths) == len(self.run.names.notes) else "No note under those paths"
        others = terms - {self.new}
        same = sorted(filter(self.is_other_spelling, others))
        hint = did_you_mean(same[0] if same else self.old, others, 1 if same else 2)
        # With the new term there, this may be a second run, which is no mistake.
        done = any((fold(term) + "/").startswith(fold(self.new) + "/") for term in terms)
        if not (done or self.run.skipped):
            remedy = " `kg2rdf ontology show --usage` lists what they have."
            raise Kg2rdfError(f"{where} has {self.what}.{hint or remedy}")
        self.run.notices.append(f"{where} has {self.what}.{hint}")

    def rename_in(self, paths: list[str]) -> None:
        run, queries, spellings = self.run, [], Counter[str]()
        for draft in self._concerned(paths):
            spellings.update(set(filter(self.is_other_spelling, self.terms(draft))))
            used = (number for lines in query_lines(draft.text) for number in self.lines_using(lines)[:1])
            queries += [f"{draft.path}:{number}" for number in used]
            run.edit(draft, self.edit)
        if not self.seen:
            self._found_nowhere(paths)
            return
        for term, number in sorted(spellings.items()):
            run.notices.append(f'The spelling "{term}", in {count(number, "note")}, is left as it is.')
        if places := [*file_mentions(run, self.lines_using, self.is_declared(run.ontology)), *queries]:
            run.notices.append(
                f"Settings and queries are not rewritten. These still seem to use {self.what}: {listed(places)}."
            )
