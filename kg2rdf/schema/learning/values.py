"""Infers what a field's values may be: a closed list, a range, a pattern, or all different."""

import re
from collections import Counter

from kg2rdf.base.scalars import read_as
from kg2rdf.core.notes.names import plain_value
from kg2rdf.core.notes.note import name_of
from kg2rdf.schema.learning.evidence import Allowance, Column
from kg2rdf.schema.learning.naming import key_is

_PERSON = re.compile(r"(?:(?:[A-ZÀ-Þ][a-zß-ÿ]+|[A-Z]\.)[ -]){1,2}[A-ZÀ-Þ][a-zß-ÿ]+|@.*").fullmatch
_CODE = re.compile(r"([A-Za-z]{2,12}[-_:]?|)[0-9]+").fullmatch
_LONGEST_LIST = 30
_PLENTY = 30
"""So many values with no surprise among them make a rule firm."""


def closed_list(column: Column, is_typing: bool, is_open: bool) -> tuple[tuple[str, ...], bool] | None:
    """The values, commonest first, and whether a new one would be an error rather than worth a warning.

    The share of values that were seen once estimates the chance that the next is new (Good and Turing).
    """
    key, total = column.key, column.total
    counts: Counter[str] = Counter()
    for value, times in column.counts.items():
        if not value.text or not value.text.isprintable() or len(value.text) > 60:
            return None
        counts[value.text] += times
    offered = {value.text for value in column.offered if value.text}
    listed = tuple(sorted({*counts, *offered}, key=lambda text: (-counts[text], text)))
    if is_typing:
        return (listed, False) if total + len(column.templates) >= 5 else None
    is_state, longest = key_is("state", key), _LONGEST_LIST * (2 if total >= 1000 else 1)
    if total < (8 if is_state else 15) or len(listed) > longest or len(counts) * 3 > total:
        return None
    if not is_state:
        names = sum(map(bool, map(_PERSON, counts))) > 0.75 * len(counts) and not key_is("maybe_type", key)
        if names or is_open or column.shapes["link"]:
            return None
    if len(listed) == 1 and total < _PLENTY:
        return None
    novelty = sum(times == 1 and text not in offered for text, times in counts.items()) / total
    if novelty > (0.15 if is_state else 0.05):
        return None
    single = total == len(column.notes) and len(listed) > 1 and not key_is("maybe_type", key)
    return listed, single and novelty <= 0.01 and total >= max(len(listed) * 6, _PLENTY * (2 - is_state))


def scale(column: Column) -> tuple[str, str] | None:
    """The ends of a rating that has been used from end to end."""
    if not key_is("scale", column.key) or column.total < 20:
        return None
    numbers = [float(found.text) for value in column.counts if (found := read_as("number", value.text))]
    if numbers and min(numbers) <= 1 and min(numbers) >= 0 and max(numbers) in (5, 7, 10):
        return str(int(min(numbers))), str(int(max(numbers)))
    return None


def are_numbers(column: Column) -> bool:
    return column.shapes.keys() <= {"integer", "number", "digits"}


def pattern(column: Column) -> str:
    """For codes that are all digits, or all one prefix and digits, as `tt0083658` is."""
    if len(column.counts) < 10 or column.total < 20 or key_is("open", column.key):
        return ""
    prefixes = {found[1] if (found := _CODE(value.text)) else None for value in column.counts}
    return f"^{prefixes.pop()}[0-9]+$" if len(prefixes) == 1 and None not in prefixes else ""


def is_unique(column: Column, allowance: Allowance) -> bool:
    """Whether the key identifies its note. Titles and dates that merely happen to differ do not."""
    key, notes = column.key, column.notes
    if len(notes) < 5 or column.total > len(notes) or len(column.counts) < 0.9 * len(notes):
        return False
    if not key_is("identifier", key):
        # `eip: 20` in eip-20.md
        numbered = (
            note.fields[key][0].text.lstrip("0") in re.findall("[1-9][0-9]*", name_of(note.path))
            for note in notes
        )
        if len(notes) < 10 or key_is("whole", key) or sum(numbered) < 0.9 * len(notes):
            return False
    same = Counter(plain_value(value.text) for value in column.counts.elements())
    return allowance.insists(column.holding(lambda value: same[plain_value(value.text)] > 1), len(notes))
