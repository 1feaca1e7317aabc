"""Finds keys, tags and values that are spellings of one another."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rapidfuzz import process
from rapidfuzz.distance import OSA

from kg2rdf.base.escaping import shell_command
from kg2rdf.base.jsonform import json_object
from kg2rdf.base.text import count, fold, without_accents
from kg2rdf.core.notes.note import ALIAS_KEYS, TAG_KEYS
from kg2rdf.schema.learning.naming import key_is, singular_of
from kg2rdf.schema.learning.samples import Sample, Value
from kg2rdf.schema.learning.survey import Survey

_SEPARATORS = re.compile(r"(?<=\w)[-_ ]+(?=[^\W\d])|(?<=[^\W\d])[-_ ]+(?=\w)")
_LAST_WORD = re.compile(r"[a-z]+$")
_ODDS = 5
"""How many times commoner a word must be for another, one letter away, to be taken for a slip."""
_LOW_ODDS = 2
"""The same among the few values of a status, and for two letters swapped in a long word."""


@dataclass(frozen=True)
class Drift:
    """A spelling, and the usual one that it seems to mean."""

    what: str
    """`field`, `tag` or `value`."""
    key: str | None
    """Of a value, the field that holds it."""
    old: str
    new: str
    old_notes: int
    new_notes: int

    @property
    def command(self) -> str:
        """For pasting into a shell, in the vault."""
        key = [] if self.key is None else [self.key]
        return shell_command("fix", f"--rename-{self.what}", *key, self.old, self.new)

    def __str__(self) -> str:
        return f"{self.command}  # {count(self.old_notes, 'note')} against {self.new_notes:,}"

    def to_json(self) -> dict[str, Any]:
        return json_object(self) | {"command": self.command}


def _is_rare(drift: Drift) -> bool:
    """Whether to leave the spelling to be found by `validate`, rather than allow for it."""
    return drift.old_notes <= max(2, drift.new_notes // 20) and drift.old_notes * 2 <= drift.new_notes


def bare(text: str) -> str:
    """Without case or separators."""
    return _SEPARATORS.sub("", fold(text))


def _stem(text: str) -> str:
    return bare(_LAST_WORD.sub(lambda word: singular_of(word[0]), fold(text)))


def _is_slip(rare: str, usual: str) -> bool:
    """Of two words one edit apart. Short words that differ in a letter, as `date` and `data`, are two words."""
    if rare[0] != usual[0] and len(usual) < 7 and sorted(rare) != sorted(usual):
        return False
    if re.findall(r"[\W\d]", rare) != re.findall(r"[\W\d]", usual):
        return False
    return len(usual) >= (4 if len(rare) != len(usual) or sorted(rare) == sorted(usual) else 6)


def _variants(
    counts: Mapping[str, int], trusted: Callable[[str], object], odds: int = _ODDS
) -> Iterator[tuple[str, str]]:
    """Each other spelling with the usual one. A `trusted` word is never a slip, and wins among its spellings."""
    usual: dict[str, str] = {}
    for word in sorted(counts, key=lambda word: (not trusted(word), -counts[word], word != fold(word), word)):
        if word.isprintable() and (first := usual.setdefault(_stem(word), word)) != word:
            yield word, first
    for word in [word for word in usual.values() if not word.isascii()]:
        typed = usual.get(without_accents(_stem(word)), word)
        if typed.isascii() and len(typed) > 3 and not trusted(typed) and counts[typed] <= counts[word]:
            yield usual.pop(_stem(typed)), word
    common = {word: bare(word) for word in usual.values() if counts[word] >= _LOW_ODDS}
    for word in usual.values():
        if not trusted(word) and counts[word] <= 3 and len(bare(word)) > 2:
            for near, _, other in process.extract(bare(word), common, scorer=OSA.distance, score_cutoff=1):
                # `Plan A` and `Plan B` differ by design.
                lettered = min(len(re.split(r"[-_ /]", text)[-1]) for text in (word, other)) < 3
                swapped = len(near) > 5 and sorted(near) == sorted(bare(word))
                if (
                    counts[other] >= (_LOW_ODDS if swapped else odds) * counts[word]
                    and not lettered
                    and _is_slip(bare(word), near)
                ):
                    yield word, other
                    break


def _key_drift(survey: Survey, known: set[str]) -> Iterator[Drift]:
    counts = Counter(itertools.chain.from_iterable(note.fields for note in survey.notes))
    trusted = known.union(*(template.fields for template in survey.templates))
    counts.update(dict.fromkeys(trusted, 0))
    for old, new in _variants(counts, trusted.__contains__):
        if counts[old] and bare(old) != bare(new):
            holders = [[note for note in survey.notes if key in note.fields] for key in (old, new)]
            shapes = [
                {value.shape for note in notes for value in note.fields[key]}
                for key, notes in zip((old, new), holders, strict=True)
            ]
            # `page` and `pages` are two fields if one note has both, or if they hold different things.
            if any(new in note.fields for note in holders[0]) or (shapes[1] and not shapes[0] & shapes[1]):
                continue
        if counts[old] and old not in trusted:
            yield Drift("field", None, old, new, counts[old], counts[new])


def _tag_drift(survey: Survey) -> Iterator[Drift]:
    counts = Counter(itertools.chain.from_iterable(note.tags for note in survey.notes))
    trusted = {tag for template in survey.templates for tag in template.tags}
    for old, new in _variants(counts, trusted.__contains__):
        if old not in trusted:
            yield Drift("tag", None, old, new, counts[old], counts[new])


def _value_drift(survey: Survey) -> Iterator[Drift]:
    columns: dict[str, list[Value]] = defaultdict(list)
    for note in survey.notes:
        for key, values in note.fields.items():
            columns[key] += values
    for key in sorted(columns.keys() - {*TAG_KEYS, *ALIAS_KEYS}):
        held = Counter(columns[key])
        if len(held) > max(len(columns[key]) * 0.6, 4 * key_is("state", key)) or not key.isprintable():
            continue
        counts: Counter[str] = Counter()
        trusted = {value.text for template in survey.templates for value in template.fields.get(key, ())}
        for value, times in held.items():
            if value.shape in ("text", "link") and len(value.text) <= 60:
                counts[value.text] += times
                if value.shape == "link" and survey.names.resolve(value.text).path:
                    trusted.add(value.text)
        for old, new in _variants(counts, trusted.__contains__, _LOW_ODDS if key_is("state", key) else _ODDS):
            if old not in trusted:
                yield Drift("value", key, old, new, counts[old], counts[new])


def _merge_key(notes: Sequence[Sample], drift: Drift) -> set[str]:
    holders = [note for note in notes if drift.old in note.fields]
    for note in holders:
        note.fields.setdefault(drift.new, []).extend(note.fields.pop(drift.old))
        note.lists |= {drift.new} if drift.old in note.lists else set()
    return {note.path for note in holders}


def settle_drift(
    survey: Survey, known: set[str]
) -> tuple[list[Drift], dict[str, list[str]], dict[str | None, set[str]]]:
    """The drift, the aliases that each key needs, and the notes with a rare spelling: of a key's value, or of a key.

    Afterwards the samples are as if the rare spellings were mended, so that no rule makes room for one.
    `known` are the keys that the ontology has already.
    """
    found = list(_key_drift(survey, known))
    aliases: dict[str, list[str]] = {}
    odd: dict[str | None, set[str]] = defaultdict(set)
    for drift in found:
        if _is_rare(drift):
            odd[None] |= _merge_key(survey.notes, drift)
        elif bare(drift.old) == bare(drift.new):
            _merge_key(survey.notes, drift)
            aliases.setdefault(drift.new, []).append(drift.old)
    values = list(_value_drift(survey))
    mended = {(drift.key, drift.old): drift.new for drift in values if _is_rare(drift)}
    for key in {key for key, _ in mended if key is not None}:
        for note in survey.notes:
            if key in note.fields:
                held = note.fields[key]
                note.fields[key] = [v._replace(text=mended.get((key, v.text), v.text)) for v in held]
                if note.fields[key] != held:
                    odd[key].add(note.path)
    return [*found, *_tag_drift(survey), *values], aliases, odd
