"""Infers what kind of value a field holds."""

import datetime
import re
from collections import Counter
from collections.abc import Sequence

from kg2rdf.base import dates, scalars
from kg2rdf.schema.learning.evidence import Allowance, Column
from kg2rdf.schema.learning.naming import key_is, property_for
from kg2rdf.schema.learning.samples import Sample, Value

_FITS = {
    "link": {"link"},
    "mapping": {"mapping"},
    "boolean": {"boolean"},
    "number": {"integer", "number", "digits"},
    "date": {"date"},
    "datetime": {"date", "datetime"},
    "duration": {"duration"},
    "url": {"url"},
}
NOT_TEXT = frozenset(("link", "mapping", "list"))
OBSIDIAN_KINDS = {"number": "number", "checkbox": "boolean", "date": "date", "datetime": "datetime"}
_YEAR_LAST = re.compile(r"[0-9]{1,2}([-/.])[0-9]{1,2}\1[0-9]{4}").match
_MAY_BE_WORDS = {
    "boolean": re.compile("(?i)no").fullmatch,
    "duration": re.compile("[0-9.]+ ?[msd]").fullmatch,
}
"""Values that do not show their kind on their own: Norwegian is `no`, and `5m`, `1990s` and `3d` are no times."""
_OBSIDIAN_LEEWAY = 4
"""A kind that the owner has set in Obsidian holds against this many times the usual share of exceptions."""


def _fits(kind: str, value: Value) -> bool:
    if value.shape in _FITS[kind]:
        return True
    if kind in ("date", "datetime") and value.shape == "link":  # to a daily note
        return scalars.read_as("date", value.text.rpartition("/")[2]) is not None
    return (
        kind == "boolean" and value.shape == "text" and value.text.lower() in ("yes", "no", "true", "false")
    )


def _is_a_habit(exceptions: Sequence[Sample], column: Column) -> bool:
    """Whether they are all the notes of some type, which then has its own way with the field."""
    odd = Counter(note.types for note in exceptions)
    every = Counter(note.types for note in column.notes) if odd else odd
    return any(times > 1 and times == every[types] for types, times in odd.items())


def altered_as_a_number(column: Column) -> str:
    """A value that would lose something, if there is one: 007, a quoted 1.10, or 3.10 among 3.8 and 3.9."""
    texts = [value.text for value in column.counts if value.shape == "number"]
    minor = {text[:-1] for text in texts if text[-2:-1] == "."}
    is_amount = key_is("amount", column.key) or any(re.search(r"\.0[0-9]", text) for text in texts)
    for text, shape, _ in column.counts:
        if shape == "digits" and (number := scalars.read_as("number", text)) and number.text != text:
            return text
        if shape == "number" and not is_amount and re.search(r"\.[12]0$", text) and text[:-2] in minor:
            return text
    return ""


def _number(column: Column, is_identifier: bool, declared: bool) -> str:
    if altered_as_a_number(column) or (column.shapes["digits"] * 2 > column.total and not declared):
        return "text"
    numbers = [value.text for value in column.counts if _fits("number", value)]
    whole, counts = all(text.lstrip("-").isdigit() for text in numbers), key_is("whole", column.key)
    if is_identifier or key_is("identifier", column.key):
        # The next ISBN may start with a zero. A serial number counts up from a small one.
        is_serial = counts or (len(numbers) > 2 and min(map(len, numbers)) < 4)
        return "integer" if whole and is_serial else "text"
    return "integer" if whole and (counts or len(numbers) >= 10 or column.total >= 30) else "number"


def infer_kind(column: Column, allowance: Allowance, declared: str, is_identifier: bool) -> str:
    """One of KINDS, or none where the values disagree. `declared` is the property's type in Obsidian."""
    wanted = OBSIDIAN_KINDS.get(declared, "")
    values = column.counts or Counter(() if wanted else column.offered)
    if not values:
        # What Obsidian calls text may be a link.
        return (
            _number(column, is_identifier, True) if wanted == "number" else wanted or "text" * is_identifier
        )
    if declared == "text" and all(_fits("number", value) for value in values):
        return "text"
    misfits = {kind: sum(n for value, n in values.items() if not _fits(kind, value)) for kind in _FITS}
    best = min(_FITS, key=lambda kind: (misfits[kind], kind != wanted))
    if best != wanted and best in _MAY_BE_WORDS and all(_MAY_BE_WORDS[best](v.text) for v in values):
        return "text"
    if best == "url" and len(column.notes) == 1 and column.templates and not property_for(column.key, best):
        return ""
    if misfits[best] * 2 < values.total():
        exceptions = column.holding(lambda value: not _fits(best, value))
        leeway = _OBSIDIAN_LEEWAY if best == wanted else 1
        if not _is_a_habit(exceptions, column) and allowance.allows(exceptions, len(column.notes), leeway):
            return _number(column, is_identifier, best == wanted) if best == "number" else best
        return ""
    # As text, a link would lead nowhere, and a number or a date would not compare.
    typed = sum(n for value, n in values.items() if value.shape not in ("text", "digits", "url", "duration"))
    if any(value.shape in NOT_TEXT for value in values) or wanted:
        return ""
    return "text" if typed * 5 <= values.total() or is_identifier else ""


def misfit_count(column: Column, kind: str) -> int:
    """How many values are not of the kind that was inferred."""
    kind = kind.replace("integer", "number")
    return sum(n for value, n in column.counts.items() if kind in _FITS and not _fits(kind, value))


def date_format(column: Column) -> str | None:
    """The format of dates that put the year last: empty if there are none, and None if the order is in doubt."""
    texts = [v.text for v in (*column.counts, *column.offered) if v.shape in ("date", "datetime")]
    found = [match for text in texts if (match := _YEAR_LAST(text))]
    if not found:
        return ""
    mark = Counter(match[1] for match in found).most_common(1)[0][0]
    orders = [mark.join(parts) for parts in (("%d", "%m", "%Y"), ("%m", "%d", "%Y"))]
    fitting = [order for order in orders if all(_parses(m[0].replace(m[1], mark), order) for m in found)]
    if len(fitting) == 1:
        return fitting[0]
    return None if any(len(dates.days(match[0])) > 1 for match in found) else ""


def _parses(text: str, format: str) -> bool:
    try:
        return bool(datetime.datetime.strptime(text, format))
    except ValueError:
        return False


def is_mostly_links(column: Column) -> bool:
    return column.shapes["link"] * 2 > column.total
