"""Completes keys, values, tags and edge types, and puts what is offered into the protocol's form."""

import itertools
import re
from collections.abc import Iterable, Iterator

from lsprotocol import types

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.text import fold
from kg2rdf.core.notes.links import first_wikilink
from kg2rdf.core.notes.note import TAG_KEYS
from kg2rdf.editing.splices import Splice
from kg2rdf.lsp.cursor import MOST_OFFERS, Cursor, Offer
from kg2rdf.lsp.document import Document
from kg2rdf.lsp.expectations import Choice, Expectations, of_edge
from kg2rdf.lsp.keeping import keeps_the_rest
from kg2rdf.lsp.link_completion import LinkCompletion
from kg2rdf.lsp.links import ID_KEYS
from kg2rdf.lsp.positions import require_plain_line_ends
from kg2rdf.lsp.slots import BLOCK, Slot
from kg2rdf.lsp.usage import TAG
from kg2rdf.lsp.workspace import Workspace
from kg2rdf.lsp.written import Keys

TRIGGERS = ["[", "#", "(", "^", "/", " "]
_OPEN_TAG = re.compile(r"(?<!\S)#([^\s#,\[\]]*)$").search
_UNIQUE = (("title",), ("aliases",), ("kg", "id"))


def _fitting(choices: Iterable[Choice], typed: str) -> list[Choice]:
    """Each once. Those that start as typed come before those that only hold it."""
    wanted, found = fold(typed.strip()), dict[str, Choice]()
    for choice in choices:
        if wanted in fold(choice.text):
            found.setdefault(choice.text, choice)
    return sorted(found.values(), key=lambda choice: not fold(choice.text).startswith(wanted))


class _Completion:
    def __init__(self, workspace: Workspace, cursor: Cursor):
        self.workspace, self.cursor = workspace, cursor
        self.expected = Expectations(workspace, cursor.document)
        self.links = LinkCompletion(self.expected, cursor)

    def _used_tags(self, typed: str) -> list[Choice]:
        usage, note = self.workspace.usage, self.cursor.document
        used = self.workspace.read(lambda now: usage.values(now, TAG, typed, note, MOST_OFFERS))
        return [Choice(tag.text, "in use") for tag in used]

    def _offers(self, choices: Iterable[Choice], typed: str, kind: str) -> Iterator[Offer]:
        cursor = self.cursor
        present = {slot.text for slot in cursor.others(cursor.keys) if slot.is_item}
        for choice in () if cursor.is_before_text(typed) else _fitting(choices, typed):
            if not (cursor.slot and choice.text in present):
                yield Offer(
                    choice, cursor.put(len(typed), choice.text, cursor.rest_of(typed, choice.text)), kind
                )

    def _tags(self, typed: str) -> Iterator[Offer]:
        expected, has_kg = self.expected, self.cursor.slot and self.cursor.others(("kg", "type"))
        own = [Choice(f"kg/{slot.text}", "the type's tag") for slot in has_kg or ()]
        listed = expected.values(self.cursor.keys) if self.cursor.slot else []
        choices = listed or [*own, *expected.matching_values("tags"), *self._used_tags(typed)]
        return self._offers(choices, typed, "Keyword")

    def _keys(self, slot: Slot) -> Iterator[Offer]:
        cursor, expected = self.cursor, self.expected
        siblings = cursor.others(slot.keys, is_key=True)
        present = {other.text for other in siblings if other.mapping == slot.mapping and slot.is_key}
        known = itertools.chain(expected.known_keys(slot.keys), () if slot.keys else expected.other_keys())
        has_colon, typed = slot.is_key and slot.is_closed, cursor.before
        colon = ": " * (not has_colon and not slot.quote)
        for choice in _fitting((one for one in known if one.text not in present), typed):
            replaced = len(cursor.after) if has_colon else cursor.rest_of(typed, choice.text)
            start, end, text = cursor.put(len(typed), choice.text, replaced)
            yield Offer(choice, Splice(start, end, text + colon), "Property")

    def _id_of_target(self) -> list[Choice]:
        names, link = self.workspace.names, first_wikilink(self.cursor.beside("target"))
        target = link and names.resolve(link.name, self.cursor.document.path)
        paths = target.candidates or [target.path] if target and target.path else []
        return [Choice(note_id, path) for path in paths if path and (note_id := names.notes[path].id)]

    def _values(self, keys: Keys, typed: str) -> Iterator[Offer]:
        expected, rule = self.expected, self.expected.rule(keys)
        *earlier, typed = map(str.lstrip, typed.split(rule.split)) if rule and rule.split else [typed]
        if listed := expected.values(keys):
            listed = [one for one in listed if one.text not in map(str.rstrip, earlier)]
            as_links = (one._replace(text=f"[[{one.text}]]") for one in listed if "[[" not in one.text)
            in_brackets = rule and rule.kind == "link" and not rule.by and list(as_links)
            yield from self._offers(in_brackets or listed, typed, "EnumMember")
        elif keys == ID_KEYS[0] and (ids := self._id_of_target()):
            yield from self._offers(ids, typed, "Value")
        elif keys in ID_KEYS:
            yield from self.links.as_value(typed, "kg.id")
        elif expected.takes_link(keys):
            yield from self.links.as_value(typed, rule.by if rule else "")
        elif keys not in _UNIQUE and not (rule and (rule.unique or rule.kind not in ("", "text"))):
            used = self.links.used(typed)
            texts = (Choice(one.text, "in use") for one in used if not one.is_link)
            yield from self._offers([*expected.matching_values(keys[-1]), *texts], typed, "Value")
            yield from self.links.as_value(typed, "", [one for one in used if one.is_link])

    def _in_frontmatter(self, slot: Slot) -> Iterator[Offer]:
        cursor, keys = self.cursor, slot.keys
        if slot.quote == BLOCK:
            return iter(())
        if keys == ("relationships",) and slot.quote and (edge := _OPEN_TAG(cursor.before)):
            return self._offers(map(of_edge, self.expected.edges()), edge[1], "EnumMember")
        takes_keys = not keys or bool(self.expected.known_keys(keys))
        if takes_keys and (slot.is_key or (slot.is_item and not (slot.quote or slot.in_flow))):
            return iter(()) if cursor.is_before_text(cursor.before) else self._keys(slot)
        if takes_keys or (slot.is_key and slot.is_closed):
            return iter(())
        if len(keys) == 1 and keys[0] in TAG_KEYS:
            return self._tags(re.split(r"[\s,#]", cursor.before)[-1])
        return self._values(keys, cursor.before)

    def offers(self) -> Iterator[Offer]:
        cursor = self.cursor
        in_link = self.links.in_link()
        if not (cursor.slot or cursor.in_body):
            return in_link if in_link and cursor.in_query else iter(())
        if in_link is not None:
            return in_link
        if cursor.slot:
            return self._in_frontmatter(cursor.slot)
        if (tag := _OPEN_TAG(cursor.before)) and cursor.before.strip("> \t") != "#":  # or it starts a heading
            return self._tags(tag[1])
        if field := cursor.inline_field:
            return self._values(cursor.keys, cursor.before[field.end() :])
        return iter(())


def _safe_offers(workspace: Workspace, document: Document, offset: int) -> list[Offer]:
    try:
        require_plain_line_ends(document.path, document.written)
    except Kg2rdfError as error:
        progress.notice(str(error))
        return []
    cursor, limits = Cursor(document, offset), workspace.settings.limits
    offers = list(itertools.islice(_Completion(workspace, cursor).offers(), MOST_OFFERS))
    # All go in one place, so the first answers for the others.
    if offers and cursor.slot and not keeps_the_rest(document.text, cursor.slot, offers[0].splice, limits):
        return []
    return offers


def complete(workspace: Workspace, document: Document, offset: int) -> types.CompletionList:
    offers = _safe_offers(workspace, document, offset)
    items = [
        types.CompletionItem(
            choice.text,
            kind=types.CompletionItemKind[kind],
            detail=choice.detail or None,
            documentation=choice.description or None,
            sort_text=f"{number:03}",
            # All then fit what was typed equally well, so the editor keeps both them and their order.
            filter_text=document.text[splice.start : offset] + choice.text,
            text_edit=types.TextEdit(document.lines.range(splice[:2]), splice.text),
        )
        for number, (choice, splice, kind) in enumerate(offers)
    ]
    # Even a short list is asked for again: the filter texts hold for no other prefix than this.
    return types.CompletionList(is_incomplete=bool(items), items=items)
