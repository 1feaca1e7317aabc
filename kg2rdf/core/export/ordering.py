"""The order of an export's triples, and changing a text that is in that order without sorting it again."""

import itertools
from collections.abc import Iterable, Mapping

from kg2rdf.base.grouping import grouped

_TYPE_FIRST = b"> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> "


def _line_key(line: bytes) -> bytes:
    return line.replace(_TYPE_FIRST, b"> ! ", 1).replace(b">", b" ", 1)


def _subject_key(subject: bytes) -> bytes:
    """Subjects compare by this as their lines do, since none has a space or a lower character."""
    return subject.removesuffix(b">")


def _joined(lines: Iterable[bytes]) -> bytes:
    once = [line for line, _ in itertools.groupby(sorted(lines, key=_line_key)) if line]
    return b"\n".join([*once, b""])


def ordered(ntriples: bytes) -> bytes:
    """Each line once: by subject, with a note ahead of its parts and its types ahead of its other properties."""
    return _joined(ntriples.split(b"\n"))


def _start_of(text: bytes, key: bytes, low: int) -> int:
    """Where the first line from `low` on starts whose subject is not before `key`."""
    high = len(text)
    while low < high:
        line = text.rfind(b"\n", 0, (low + high) // 2) + 1
        if _subject_key(text[line : text.index(b" ", line)]) < key:
            low = text.index(b"\n", line) + 1
        else:
            high = line
    return low


def _spliced(text: bytes, lines: Mapping[bytes, Iterable[bytes]], keep_old: bool) -> bytes:
    parts: list[bytes | memoryview] = []
    view, end = memoryview(text), 0
    for subject in sorted(lines, key=_subject_key):
        start = _start_of(text, _subject_key(subject), end)
        parts.append(view[end:start])
        end, opening = start, subject + b" "
        while text.startswith(opening, end):
            end = text.index(b"\n", end) + 1
        parts.append(_joined([*lines[subject], *(text[start:end].split(b"\n") if keep_old else ())]))
    return b"".join([*parts, view[end:]])


def _by_subject(ntriples: bytes) -> dict[bytes, list[bytes]]:
    return grouped((line.partition(b" ")[0], line) for line in ntriples.split(b"\n") if line)


def with_added(text: bytes, ntriples: bytes) -> bytes:
    """An `ordered` text with these triples too."""
    if len(ntriples) > len(text):  # a search for each subject would take longer than a sort
        return ordered(text + ntriples)
    return _spliced(text, _by_subject(ntriples), keep_old=True) if ntriples else text


def with_replaced(text: bytes, subjects: Iterable[bytes], ntriples: bytes) -> bytes:
    """An `ordered` text in which `ntriples` are all that is said of these subjects."""
    return _spliced(text, dict.fromkeys(subjects, ()) | _by_subject(ntriples), keep_old=False)
