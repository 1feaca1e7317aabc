"""`fix --rename-tag`: changes a tag, and those nested under it, in the frontmatter and in the prose."""

import re
from collections.abc import Iterator

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.text import fold
from kg2rdf.core.notes.body import parse_body
from kg2rdf.core.notes.note import TAG_KEYS, Fact
from kg2rdf.core.ontology.model import Ontology
from kg2rdf.editing.draft import NoteDraft
from kg2rdf.editing.run import EditRun
from kg2rdf.editing.splices import Splice, apply
from kg2rdf.editing.term_renaming import TermRenaming, checked_name, nfc
from kg2rdf.editing.values import REMOVED, Patched


def _is_under(tag: str, top: str) -> bool:
    return (fold(tag) + "/").startswith(fold(top) + "/")


def _body_tags(text: str) -> list[str]:
    return [tag for tag, _, _ in parse_body(text).tags]


def _top_of(text: str, start: int, levels: int, tag: str) -> tuple[int, int]:
    """Where the first levels of the tag that starts here stand. An accent may be written as two characters."""
    top, end = "/".join(tag.split("/")[:levels]), start
    while end < len(text) and nfc(text[start:end]) != top:
        end += 1
    return start, end


class TagRenaming(TermRenaming):
    def __init__(self, run: EditRun, old: str, new: str):
        old, new = (checked_name("tag", tag.strip().lstrip("#").rstrip("/")) for tag in (old, new))
        if _body_tags(f"#{new}") != [new] or "" in new.split("/"):
            raise Kg2rdfError(
                f'"{new}" is not a valid tag. Use letters, digits, _, - and /, with no space and not digits alone.'
            )
        super().__init__(run, f"the tag #{old}", old, new)

    def terms(self, draft: NoteDraft) -> Iterator[str]:
        return (tag.text for tag in draft.note.tags())

    def is_other_spelling(self, term: str) -> bool:
        return fold(term) not in (fold(self.old), fold(self.new)) and super().is_other_spelling(term)

    def is_declared(self, ontology: Ontology) -> bool:
        tags = [tag for kind in ontology.node_types.values() for match in kind.match for tag in match.tag]
        tags += [tag for rule in ontology.all_fields() if rule.name in TAG_KEYS for tag in rule.values]
        return any(_is_under(tag.lstrip("#"), self.old) for tag in tags)

    def lines_using(self, lines: list[tuple[int, str]]) -> list[int]:
        if fold(self.old) == fold(self.new):
            return []
        return super().lines_using([line for line in lines if re.search(r"(?i)tag|#|^\s*-", line[1])])

    def _renamed(self, tag: str) -> str:
        # From a to a/b, what is a/b already stays, so that a second run changes nothing.
        deeper = not _is_under(self.old, self.new) and _is_under(tag, self.new)
        if deeper or not _is_under(tag, self.old):
            return tag
        self.seen = True
        return "/".join([self.new, *tag.split("/")[self.old.count("/") + 1 :]])

    def _splice(self, text: str, start: int, tag: str) -> Splice:
        while text[start] in "# \t\n":
            start += 1
        return Splice(*_top_of(text, start, self.old.count("/") + 1, tag), self.new)

    def _value(self, text: str, tags: list[Fact], present: set[str]) -> object:
        """One value, which may hold several tags. A tag that the note would have twice goes."""
        splices, twice = [], []
        for tag in tags:
            if (new := self._renamed(tag.text)) == tag.text:
                continue
            if fold(new) in present:
                twice.append(tag)
            else:
                splices.append(self._splice(text, tag.start, tag.text))
            present.add(fold(new))
        if not twice:
            return Patched(text, splices) if splices else text
        if len(twice) == len(tags):
            return REMOVED
        for tag in twice:  # with the separator after it
            start = tag.start + len(text[tag.start :]) - len(text[tag.start :].lstrip())
            splices.append(Splice(start, len(text) - len(text[tag.end :].lstrip(", ")), ""))
        return apply(text, splices).rstrip(", ")

    def _frontmatter(self, draft: NoteDraft) -> None:
        fields, written = draft.fields, draft.note.frontmatter_tags()
        for key in (key for key in TAG_KEYS if key in draft.note.frontmatter):
            held = [
                [tag for tag in written if tag.node is node] for node in draft.note.frontmatter[key].items()
            ]
            present = {fold(tag.text) for tags in held for tag in tags if self._renamed(tag.text) == tag.text}
            values = fields[key] if isinstance(fields[key], list) else [fields[key]]
            values = [self._value(value, tags, present) for value, tags in zip(values, held, strict=True)]
            fields[key] = values if isinstance(fields[key], list) else values[0]

    def edit(self, draft: NoteDraft) -> None:
        self._frontmatter(draft)
        tags = [(tag, self._renamed(tag), start) for tag, _, start in draft.note.body.tags]
        splices = [self._splice(draft.body_text, start, tag) for tag, new, start in tags if new != tag]
        draft.edit_body(splices, lambda text: _body_tags(text) == [new for _, new, _ in tags])
