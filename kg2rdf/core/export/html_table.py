"""The answer to a query as an HTML table, for a notebook."""

import html
from collections.abc import Callable, Sequence
from typing import Any

import pyoxigraph as ox

from kg2rdf.base.terms import XSD, compact
from kg2rdf.base.text import count
from kg2rdf.core.store.dataset import Solutions

MOST_ROWS = 100
_LONGEST_CELL = 500
_NUMBERS = {XSD + name for name in ("integer", "decimal", "double", "float")}


def _is_number(term: Any) -> bool:
    return isinstance(term, ox.Literal) and term.datatype.value in _NUMBERS


def _cell(term: Any, title_of: Callable[[Any], str], style: str) -> str:
    """The pointer shows what the text leaves out: an IRI or a datatype."""
    if term is None:
        return "<td></td>"
    text, tip, tag = term.value, term.value, ""
    if not isinstance(term, ox.Literal):
        text = title_of(term)
    else:
        tip = compact(term.datatype.value)
        tag = f" <small>@{html.escape(term.language)}</small>" if term.language else ""
    if len(text) > _LONGEST_CELL:
        text, tag = text[:_LONGEST_CELL] + "…", f"{tag} <small>({count(len(text), 'character')})</small>"
    return f'<td {style} title="{html.escape(tip)}">{html.escape(text)}{tag}</td>'


def _table(table: Solutions, title_of: Callable[[Any], str]) -> list[str]:
    rows, head, styles = table.rows[:MOST_ROWS], "", []
    for place, name in enumerate(table.variables):
        is_numeric = {_is_number(row[place]) for row in rows if row[place] is not None} == {True}
        styles.append(f'style="text-align:{"right" if is_numeric else "left"};white-space:pre-wrap"')
        head += f"<th {styles[-1]}>{html.escape(name)}</th>"
    body = (
        "".join(_cell(term, title_of, style) for term, style in zip(row, styles, strict=True)) for row in rows
    )
    return [
        f"<table><thead><tr>{head}</tr></thead><tbody>",
        *(f"<tr>{cells}</tr>" for cells in body),
        "</tbody></table>",
    ]


def as_html(answer: Solutions | bool, noun: str, title_of: Callable[[Any], str], hints: Sequence[str]) -> str:
    """`noun` is what a row is called."""
    if isinstance(answer, bool):
        parts = [f"<p><strong>{str(answer).lower()}</strong></p>"]
    else:
        total = count(len(answer.rows), noun)
        if len(answer.rows) > MOST_ROWS:
            total = f"The first {MOST_ROWS} of {total}. <code>to_pandas()</code> or a loop gives them all."
        parts = [*_table(answer, title_of), f"<p>{total}</p>"]
    parts += [f"<p>Hint: {html.escape(hint)}</p>" for hint in hints]
    # These classes keep MathJax 2 and 3 from reading the text between two dollar signs as a formula.
    return "\n".join(['<div class="tex2jax_ignore mathjax_ignore">', *parts, "</div>"])
