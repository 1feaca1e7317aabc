"""`fix --rename-field`: changes a key in the frontmatter and inline."""

from collections.abc import Iterator

from kg2rdf.core.ontology.model import Ontology
from kg2rdf.editing.draft import NoteDraft
from kg2rdf.editing.keys import inline_keys, keys_in, rename_inline_keys, rename_key
from kg2rdf.editing.mentions import word_pattern
from kg2rdf.editing.run import EditRun
from kg2rdf.editing.splices import UnsafeEdit
from kg2rdf.editing.term_renaming import TermRenaming, checked_name, nfc


class FieldRenaming(TermRenaming):
    def __init__(self, run: EditRun, old: str, new: str):
        old, new = checked_name("key", old), checked_name("key", new)
        super().__init__(run, f'the field "{old}"', old, new)
        self.word = self.word if "." not in old else word_pattern(old.rpartition(".")[2] or old)

    def terms(self, draft: NoteDraft) -> Iterator[str]:
        yield from (nfc(path) for path, _, _ in keys_in(draft.fields))
        yield from map(nfc, inline_keys(draft.body_text).values())

    def is_declared(self, ontology: Ontology) -> bool:
        rules = ontology.fields_with_nested()
        matches = [match for kind in ontology.node_types.values() for match in kind.match]
        names = [name for rule in rules for name in (rule.name, rule.by)]
        names += [key for match in matches for key in (*match.has, *dict(match.field))]
        return any(map(self.word.fullmatch, [*names, *(listed.field for listed in ontology.vocabularies)]))

    def _new_key(self, above: str) -> str:
        """A nested key stays in its mapping, whose path the new name repeats."""
        key = self.new.removeprefix(above)
        if above and ("." in key or key == self.new):
            raise UnsafeEdit(f"A key cannot be moved out of {above[:-1]}. Give a name such as {above}NEW.")
        return key

    def edit(self, draft: NoteDraft) -> None:
        inline = {start: nfc(key) for start, key in inline_keys(draft.body_text).items()}
        starts = [start for start, key in inline.items() if key == self.old]
        found = [place for place in keys_in(draft.fields) if nfc(place[0]) == self.old]
        self.seen |= bool(found or starts)
        if (found and self.new in inline.values()) or (starts and draft.fields.get(self.new)):
            self.run.notices.append(f"{draft.path} has {self.new} both in its frontmatter and inline.")
        for path, mapping, key in found:
            rename_key(mapping, key, self._new_key(path.removesuffix(key)))
        rename_inline_keys(draft, dict.fromkeys(starts, self.new))
