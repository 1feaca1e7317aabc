"""`fix --rename-value`: changes one value of a field, in the frontmatter and inline."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from kg2rdf.base.scalars import guess
from kg2rdf.base.text import fold
from kg2rdf.core.notes.body import InlineField, parse_body
from kg2rdf.core.notes.links import Link, only_links, sole_link, split_outside_links
from kg2rdf.core.notes.names import without_md
from kg2rdf.core.notes.spelling import UNLINKABLE, wikilink
from kg2rdf.core.ontology.model import FieldRule, Ontology
from kg2rdf.editing.draft import NoteDraft
from kg2rdf.editing.keys import keys_in
from kg2rdf.editing.link_splices import name_splice
from kg2rdf.editing.mentions import word_pattern
from kg2rdf.editing.run import EditRun
from kg2rdf.editing.splices import Splice, UnsafeEdit, apply
from kg2rdf.editing.term_renaming import TermRenaming, checked_name, nfc
from kg2rdf.editing.values import REMOVED, Fields, Patched, Typed, as_items


def _inline_items(field: InlineField) -> list[tuple[str, int]]:
    """Each item's text, and where that starts in the body."""
    if only_links(field.value):
        return [(field.value, field.value_start)]
    return [(str(node.value), start) for node, start in field.items()]


def _parts(text: str, split: str) -> Iterator[tuple[int, int, Link | None]]:
    """Where each value stands in a text, which may be several links or have the field's separator."""
    if links := only_links(text):
        yield from ((link.start, link.end, link) for link in links)
        return
    start = 0
    for part in split_outside_links(text, split) if split else [text]:
        if part.strip():
            yield start + len(part) - len(part.lstrip()), start + len(part.rstrip()), None
        start += len(part) + len(split)


def _last(name: str) -> str:
    return without_md(fold(name)).rpartition("/")[2]


class ValueRenaming(TermRenaming):
    def __init__(self, run: EditRun, key: str, old: str, new: str):
        self.key = key = checked_name("key", key)
        old, new = checked_name("value", old), checked_name("value", new)
        super().__init__(run, f'the value "{old}" under {key}', old, new)
        self._old_link, self._new_link = sole_link(old), sole_link(new)
        self._old_name = self._old_link.name if self._old_link else old
        self.word = word_pattern(self._old_name)

    def _rule(self, draft: NoteDraft) -> FieldRule:
        """How this note reads the key, which depends on its types. Its name and aliases are whole paths."""
        keys = self.run.facts(draft).declared if self.run.ontology.has_schema else None
        above, last = "", self.key
        while keys and last not in keys.by_key and "." in last:
            outer, _, last = last.partition(".")
            above, keys = f"{above}{outer}.", keys.by_key[outer].inner if outer in keys.by_key else None
        if not keys or last not in keys.by_key:
            return FieldRule(self.key)
        rule = keys.by_key[last].rule
        return replace(rule, name=above + rule.name, aliases=tuple(above + alias for alias in rule.aliases))

    def _places(self, draft: NoteDraft, rule: FieldRule) -> list[tuple[Fields, str]]:
        names = (rule.name, *rule.aliases)
        return [(mapping, key) for path, mapping, key in keys_in(draft.fields) if nfc(path) in names]

    def _inline(self, body: list[InlineField], rule: FieldRule) -> list[tuple[str, int]]:
        names = (rule.name, *rule.aliases)
        return [item for field in body if nfc(field.key) in names for item in _inline_items(field)]

    def terms(self, draft: NoteDraft) -> Iterator[str]:
        rule = self._rule(draft)
        values = (mapping[key] for mapping, key in self._places(draft, rule))
        texts = [item for value in values for item in as_items(value) if isinstance(item, str)]
        for text in texts + [text for text, _ in self._inline(draft.note.body.fields, rule)]:
            for start, end, link in _parts(text, rule.split):
                if not link:
                    yield nfc(text[start:end])
                elif self._is_old(link, draft.path):
                    yield self.old
                else:
                    yield wikilink(link.name) if self._new_link else link.name

    def is_declared(self, ontology: Ontology) -> bool:
        matches = [match for kind in ontology.node_types.values() for match in kind.match]
        lists = [pair for match in matches for pair in match.field]
        lists += [(rule.name, rule.values) for rule in ontology.fields_with_nested()]
        lists += [(listed.field, tuple(listed.values)) for listed in ontology.vocabularies]
        names = (self.key, self.key.rpartition(".")[2])
        return any(self.word.search(value) for key, values in lists if key in names for value in values)

    def lines_using(self, lines: list[tuple[int, str]]) -> list[int]:
        key = word_pattern(self.key.rpartition(".")[2] or self.key)
        return super().lines_using(lines) if any(key.search(line) for _, line in lines) else []

    def _is_old(self, link: Link, source: str) -> bool:
        """Notes in two folders may share a name, so a link that is spelt otherwise must lead to the same one."""
        old = self._old_name
        if _last(link.name) != _last(old) or (
            self._old_link and self._old_link.anchor not in ("", link.anchor)
        ):
            return False
        if without_md(fold(link.name)) == without_md(fold(old)):
            return True
        target, meant = (self.run.names.resolve(name, source) for name in (link.name, old))
        if (target.path and target == meant) or (not target.path and "/" not in old):
            return True
        self.run.notices.append(
            f'{wikilink(link.name)} may be another note than "{old}", and is left as it is.'
        )
        return False

    def _relinked(self, text: str, link: Link, source: str) -> Splice:
        """A link stays one, with its heading and display text, unless the user spelt out what it becomes."""
        name = self._new_link.name if self._new_link else self.new
        spelt_out = self.new != wikilink(name) or (self._old_link and self._old_link.anchor)
        if spelt_out and (self._old_link or self._new_link):
            return Splice(link.start, link.end, self.new)
        if fold(name) == fold(self._old_name) and "/" in link.name and "/" not in name:
            name = link.name.rpartition("/")[0] + "/" + name
        if link.wiki and UNLINKABLE.search(name):
            raise UnsafeEdit(f'A link cannot hold "{name}". To make it text, give the old value in [[ ]].')
        names = self.run.names
        if (was := names.resolve(link.name, source).path) and not names.resolve(name, source).path:
            self.run.notices.append(f'No note is called "{name}". To rename {was}, use `kg2rdf rename`.')
        return name_splice(text, link, name if link.wiki else name + link.name[len(without_md(link.name)) :])

    def _splices(self, text: str, source: str, rule: FieldRule) -> list[Splice]:
        found = []
        for start, end, link in _parts(text, rule.split):
            if self._is_old(link, source) if link else nfc(text[start:end]) == self.old:
                self.seen = True
                found.append(self._relinked(text, link, source) if link else Splice(start, end, self.new))
        return [splice for splice in found if text[splice.start : splice.end] != splice.text]

    def _item(self, item: Any, source: str, rule: FieldRule) -> Any:
        if not isinstance(item, str) or not (splices := self._splices(item, source, rule)):
            return item
        return Typed(self.new) if apply(item, splices) == self.new else Patched(item, splices)

    def _list(self, items: list[Any], source: str, rule: FieldRule) -> list[Any]:
        """An item goes if the list has its new value already. Numbers may repeat, as may the stops of a route."""
        renamed = [self._item(item, source, rule) for item in items]
        return [
            REMOVED if new is not old and new in items and not (rule.ordered or guess(new)) else new
            for old, new in zip(items, renamed, strict=True)
        ]

    def _body(self, draft: NoteDraft, rule: FieldRule) -> None:
        fields, splices, meant = draft.note.body.fields, [], []
        for text, start in self._inline(fields, rule):
            found = self._splices(text, draft.path, rule)
            splices += [Splice(start + a, start + b, new) for a, b, new in found]
            meant.append(apply(text, found))

        def as_meant(body: str) -> bool:
            now = parse_body(body).fields
            same_keys = [field.key for field in now] == [field.key for field in fields]
            return same_keys and [text for text, _ in self._inline(now, rule)] == meant

        draft.edit_body(splices, as_meant)

    def edit(self, draft: NoteDraft) -> None:
        rule = self._rule(draft)
        for mapping, key in self._places(draft, rule):
            change = self._list if isinstance(mapping[key], list) else self._item
            mapping[key] = change(mapping[key], draft.path, rule)
        if "::" in draft.body_text:
            self._body(draft, rule)
