"""CSV in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]").match
_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]+)?").fullmatch


def as_csv(header: Sequence[str], rows: Iterable[Sequence[str]]) -> bytes:
    """A cell that a spreadsheet would run as a formula gets an apostrophe in front."""
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(header)
    writer.writerows(
        ["'" + cell if _FORMULA(cell) and not _NUMBER(cell) else cell for cell in row] for row in rows
    )
    return out.getvalue().encode("utf-8", "replace")
