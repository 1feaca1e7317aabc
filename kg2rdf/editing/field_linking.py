"""`link --as-field`: writes an edge as a plain property, in the way that the vault writes it."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from kg2rdf.base.obsidian import read_setting
from kg2rdf.base.scalars import guess
from kg2rdf.core.mapping.facts import OWN_KEYS, NoteFacts
from kg2rdf.core.notes.names import Target, plain_value
from kg2rdf.core.notes.spelling import wikilink
from kg2rdf.core.ontology.model import BY_NAME, FieldRule, field_key
from kg2rdf.editing.draft import NoteDraft
from kg2rdf.editing.keys import inline_keys
from kg2rdf.editing.run import EditRun
from kg2rdf.editing.splices import Splice, UnsafeEdit
from kg2rdf.editing.values import Patched, Unquoted, as_items, is_blank

_SAMPLE = 200
"""How many uses of an edge's keys show the vault's habit."""


class FieldLink:
    def __init__(self, run: EditRun, edge: str, target: str, name: str):
        """`name` is what a link calls the note at the path `target`."""
        self.run, self.edge, self.target, self.name = run, edge, target, name

    def _is_key(self, key: str) -> bool:
        return key not in OWN_KEYS and self.run.schema.edge_keys.get(field_key(key)) == self.edge

    def _uses(self) -> Iterator[tuple[str, Any]]:
        keys = (key for key, edge in self.run.schema.edge_keys.items() if edge == self.edge)
        spelt = "|".join(re.escape(key).replace("_", "[ _-]") for key in keys)
        written = re.compile(rf"""(?:{spelt})["'*_]* *:""", re.IGNORECASE)
        for draft in self.run.drafts(self.run.names.notes):
            if written.search(draft.text):
                inline = [(key, None) for key in inline_keys(draft.body_text).values()]
                yield from (use for use in (*draft.fields.items(), *inline) if self._is_key(use[0]))

    @cached_property
    def _habit(self) -> list[tuple[str, Any]]:
        uses = list(itertools.islice(self._uses(), _SAMPLE))
        self.run.skipped.clear()  # those notes were only to be read
        return uses

    def _key(self, draft: NoteDraft, rules: dict[str, FieldRule]) -> str:
        def fits(key: str) -> bool:
            rule = rules.get(key)
            return rule.kind in ("link", "") and self._is_key(rule.name) if rule else self._is_key(key)

        own = sorted(draft.fields, key=lambda key: not as_items(draft.fields[key]))
        declared = [rule.name for rule in rules.values() if rule.kind == "link"]
        if key := next(filter(fits, [*own, *inline_keys(draft.body_text).values(), *declared]), None):
            return key
        used = [key for key, _ in Counter(key for key, _ in self._habit).most_common()]
        named = list(filter(self._is_key, self.run.settings.edge_keys))
        preferred = [key for key in used if field_key(key) in map(field_key, named)]
        return [*preferred, *named, *used, self.edge][0]

    def _starts_as_list(self, key: str, rule: FieldRule | None) -> bool:
        if rule and rule.many:
            return not rule.split
        kind = read_setting(self.run.root, ".obsidian/types.json", "types", dict, self.run.notices).get(key)
        if kind in ("multitext", "text"):
            return bool(kind == "multitext")
        lists = [
            isinstance(value, list) for used, value in self._habit if used == key and not is_blank(value)
        ]
        return sum(lists) * 2 > len(lists)

    def _value(self, key: str, rule: FieldRule | None) -> str:
        """A link, or what the field's rule has in the place of one."""
        if not (rule and rule.by):
            return wikilink(self.name)
        if rule.by == BY_NAME:
            return self.name
        target, spellings = self.run.facts(self.run.draft(self.target)), self.run.schema.referenced[rule.by]
        values = [str(item.value) for name, item in target.note.field_items() if name in spellings]
        if rule.by == "kg.id" and target.id:
            values = [target.id.text]
        if not values:
            raise UnsafeEdit(f"{key} names a note by its {rule.by}, and {self.target} has none. Give it one.")
        value, types = values[0].strip(), self.run.ontology.with_subtypes(*rule.to)
        if self.run.names.with_value(rule.by, plain_value(value), types) != Target(self.target):
            return wikilink(self.name)  # the value would mean another note too
        return Unquoted(value) if guess(value) else value

    def _check(self, key: str, rule: FieldRule, draft: NoteDraft, facts: NoteFacts) -> None:
        if rule.kind not in ("", "link"):
            raise UnsafeEdit(f"The ontology says that {key} is of the kind {rule.kind}, so it holds no link.")
        types = self.run.ontology.with_supertypes(*self.run.names.notes[self.target].types)
        if rule.to and set(rule.to).isdisjoint(types):
            wanted = " or ".join(rule.to)
            raise UnsafeEdit(f"{key} must lead to a note of the type {wanted}, and {self.target} is not one.")
        spellings = (rule.name, *rule.aliases)
        inline = any(field.key in spellings for field in facts.note.body.fields)
        if not rule.many and (inline or any(as_items(draft.fields.get(name)) for name in spellings)):
            raise UnsafeEdit(
                f"{key} has a value, and the ontology allows one. Remove it, or give the field `many: true`."
            )

    def _is_written(self, facts: NoteFacts) -> bool:
        links = (edge.link for edge in facts.edges if edge.type == self.edge and not edge.withdrawn)
        return any(self.run.names.resolve(at.name, facts.path).path == self.target for at in links if at)

    def edit(self, draft: NoteDraft) -> None:
        facts = self.run.facts(draft)
        if self._is_written(facts):
            return
        rules = {key: field.rule for key, field in facts.declared.by_key.items()}
        key = self._key(draft, rules)
        rule = rules.get(key)
        value, old = self._value(key, rule), draft.fields.get(key)
        split = rule.split if rule else ""
        texts = [item for item in as_items(old) if isinstance(item, str)]
        if value in (part.strip() for text in texts for part in (text.split(split) if split else [text])):
            return
        if rule:
            self._check(key, rule, draft, facts)
        elif facts.declared.closed and key not in facts.declared.allowed and not as_items(old):
            raise UnsafeEdit(f"Its type is closed, and has no field {key}. Add that to the ontology first.")
        if isinstance(old, dict) or facts.is_governed(key):
            raise UnsafeEdit(f"{key} holds something other than links here. Add the edge with --no-as-field.")
        if is_blank(old):
            draft.fields[key] = [value] if self._starts_as_list(key, rule) else value
        elif split and isinstance(old, str):
            last, joint = len(old.rstrip()) - 1, split + " " if split in (",", ";") else split
            draft.fields[key] = Patched(old, [Splice(last, last + 1, old[last] + joint + value)])
        else:
            draft.fields[key] = [*as_items(old), value]
