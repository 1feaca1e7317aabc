"""Changes an edge type wherever a note writes it: in relationships, as a key, or as an inline field."""

from collections.abc import Mapping

from kg2rdf.core.mapping.facts import OWN_KEYS
from kg2rdf.core.notes.links import only_links
from kg2rdf.core.notes.note import parse_shorthand
from kg2rdf.core.ontology.model import canonical_edge, field_key, normalise_edge
from kg2rdf.editing.draft import NoteDraft
from kg2rdf.editing.keys import rename_inline_keys, rename_key
from kg2rdf.editing.repairs import entries_of, type_place
from kg2rdf.editing.splices import Splice
from kg2rdf.editing.values import Patched, as_items, is_text


class EdgeRenaming:
    def __init__(self, old: str, new: str, canonical: Mapping[str, str]):
        self.old = normalise_edge(old.removeprefix("rel:"))
        self.new = new
        self.canonical = canonical
        self.seen = False
        """Whether any note has had the old type."""

    def _is_old(self, written: str) -> bool:
        """By any spelling and, if the old type is a canonical name, by any alias."""
        return self.old in (normalise_edge(written), canonical_edge(self.canonical, written))

    def _is_old_key(self, key: str, values: list[object]) -> bool:
        if key == self.new or not self._is_old(field_key(key)):
            return False
        return any(is_text(value) and only_links(value) for value in values)

    def _frontmatter(self, draft: NoteDraft) -> None:
        fields = draft.fields
        entries = entries_of(fields)
        for index, entry in enumerate(entries):
            if isinstance(entry, dict) and is_text(entry.get("type")) and self._is_old(entry["type"].strip()):
                entry["type"], self.seen = self.new, True
            elif is_text(entry):
                written, links = parse_shorthand(entry)
                if written and self._is_old(written):
                    entries[index] = Patched(entry, [Splice(*type_place(entry, written, links), self.new)])
                    self.seen = True
        for key in list(fields):
            if key not in OWN_KEYS and self._is_old_key(key, as_items(fields[key])):
                self.seen = True
                rename_key(fields, key, self.new)

    def _body(self, draft: NoteDraft) -> None:
        fields = draft.note.body.fields if "::" in draft.body_text else []
        starts = [field.start for field in fields if self._is_old_key(field.key, [field.value])]
        self.seen |= bool(starts)
        rename_inline_keys(draft, dict.fromkeys(starts, self.new))

    def edit(self, draft: NoteDraft) -> None:
        self._frontmatter(draft)
        self._body(draft)
