"""Adopts plain notes: a type and an id for each, and `related_to` for links that name no edge."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence

from kg2rdf.base.text import fold
from kg2rdf.core.mapping.facts import NoteFacts, type_names
from kg2rdf.core.notes.links import only_links
from kg2rdf.core.notes.note import name_of, parse_shorthand
from kg2rdf.editing.draft import NoteDraft
from kg2rdf.editing.repairs import entries_of, objects_for, target_of
from kg2rdf.editing.run import EditRun
from kg2rdf.editing.splices import Splice, apply
from kg2rdf.editing.values import Fields, Spread, is_blank, is_text

WEAKEST_EDGE = "related_to"
_OTHER_WORDS = {"people": "person", "organization": "org", "organisation": "org", "company": "org"}
_ORDINAL = re.compile(r"^\d+-")


def slug(text: str) -> str:
    """Lower-case words joined by hyphens. Latin letters lose their accents; other scripts stay."""
    letters = []
    for char in fold(text).replace("'", "").replace("’", ""):
        base = unicodedata.normalize("NFD", char)[0]
        letters.append((base if base.isascii() else char) if unicodedata.category(char)[0] in "LMN" else " ")
    return "-".join("".join(letters).split())


def _known_type(word: str, types: Collection[str]) -> str | None:
    """The ontology's type that a word such as `People` or `20 Projects` names."""
    by_slug = {slug(name): name for name in types}
    word = _ORDINAL.sub("", slug(word))
    forms = [word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word)]
    forms += [_OTHER_WORDS[form] for form in forms if form in _OTHER_WORDS]
    return next((by_slug[form] for form in forms if form in by_slug), None)


class Migration:
    """Ids follow from paths and the ids in use, so a run that was cut short gives the same ones again."""

    def __init__(self, run: EditRun, fallback: str | None):
        self._run = run
        self.names = run.names
        self.types = types = run.ontology.node_types
        self.fallback = fallback or ("concept" if "concept" in types else "note")
        self.additions: dict[str, Fields] = {}
        """What each note's kg block gains."""
        self._folder_types: dict[str, str | None] = {}

    def _type(self, facts: NoteFacts, note_id: object) -> str:
        """The kg.type that a note without one is given."""
        if is_text(note_id) and (namespace := note_id.strip().rpartition(":")[0].partition(":")[0]):
            return namespace
        if matched := list(facts.node_types):
            parents = {name for kind in matched for name in self._run.ontology.with_supertypes(kind)[1:]}
            return next((kind for kind in matched if kind not in parents), matched[0])
        for name, linked in facts.types:
            word = type_names(name.text, linked)[-1]
            is_word = name.node is None or name.node.string  # and not a number or a date
            if is_word and (kind := _known_type(word, self.types) or slug(word)):
                return kind
        for folder in reversed(facts.path.split("/")[:-1]):
            if folder not in self._folder_types:
                self._folder_types[folder] = _known_type(folder, self.types)
            if found := self._folder_types[folder]:
                return found
        return self.fallback

    def _sole_target(self, entry: object, draft: NoteDraft) -> str | None:
        """The path of an object's target, if its link means one note."""
        target = self.names.resolve(link.name, draft.path) if (link := target_of(entry)) else None
        return target.path if target and not target.candidates else None

    def _expected_ids(self, drafts: Sequence[NoteDraft]) -> Iterator[tuple[str, str]]:
        """Each note without an id, with the `target_id` that a relationship gives it."""
        for draft in drafts:
            for entry in entries_of(draft.fields):
                path = self._sole_target(entry, draft)
                if path and not self.names.notes[path].id and is_text(expected := entry.get("target_id")):
                    yield path, expected.strip()

    def plan(self, drafts: Sequence[NoteDraft]) -> None:
        taken = {fold(i) for note in self.names.notes.values() for i in (note.id, note.claimed_id) if i}
        expected: dict[str, str] = {}
        for path, note_id in self._expected_ids(drafts):
            if path not in expected and ":" in note_id and fold(note_id) not in taken:
                expected[path] = note_id
                taken.add(fold(note_id))
        last_number: dict[str, int] = {}
        for draft in drafts:
            block = draft.fields.get("kg")
            if not isinstance(block := {} if is_blank(block) else block, dict):
                continue
            kind, new = block.get("type"), {}
            if is_blank(kind):
                known_id = block.get("id") or expected.get(draft.path)
                kind = new["type"] = self._type(self._run.facts(draft), known_id)
            if is_blank(block.get("id")) and is_text(kind):
                if not (note_id := expected.get(draft.path, "")):
                    note_id = stem = f"{kind.strip()}:{slug(name_of(draft.path)) or 'note'}"
                    while fold(note_id) in taken:
                        last_number[stem] = last_number.get(stem, 1) + 1
                        note_id = f"{stem}-{last_number[stem]}"
                    taken.add(fold(note_id))
                new = {"id": note_id, **new}
            if new:
                self.additions[draft.path] = new

    def adopt(self, draft: NoteDraft, canonical: Mapping[str, str]) -> None:
        fields = draft.fields
        if new := self.additions.get(draft.path):
            fields["kg"] = (fields["kg"] if isinstance(fields.get("kg"), dict) else {}) | new
        if is_text(related := fields.get("related")):
            links = only_links(related)
            fields["related"] = [related[link.start : link.end] for link in links] if links[1:] else [related]
        if is_text(fields.get("relationships")) and parse_shorthand(fields["relationships"])[1]:
            fields["relationships"] = [fields["relationships"]]
        entries = entries_of(fields)
        for index, entry in enumerate(entries):
            if is_text(entry) and WEAKEST_EDGE in canonical:
                written, links = parse_shorthand(entry)
                # `part_of [[X]]` lacks only its #, and related_to would bury what it says.
                words = apply(entry, [Splice(link.start, link.end, " ") for link in links]).strip(" :")
                if links and not written and words not in canonical:
                    entries[index] = objects_for(entry, canonical[WEAKEST_EDGE])

    def add_target_ids(self, draft: NoteDraft) -> None:
        """To the objects that this run has made, where the link means one note and that has an id."""
        for made in entries_of(draft.fields):
            for entry in made if type(made) is Spread else ():
                path = self._sole_target(entry, draft)
                if path and (note_id := self.names.notes[path].id or self.additions.get(path, {}).get("id")):
                    entry["target_id"] = note_id
                    entry.update({"note": entry.pop("note")} if "note" in entry else {})
