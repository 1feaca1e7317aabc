"""Runs a block's query for one note, and lays the answer out as a list, a task list or a table."""

import itertools
import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import pyoxigraph as ox

from kg2rdf.base import progress
from kg2rdf.base.errors import did_you_mean
from kg2rdf.base.grouping import grouped
from kg2rdf.core.contents.terms import OF_THIS_COPY
from kg2rdf.core.store.dataset import Answer, Dataset, Solutions, as_table, iris_of
from kg2rdf.core.store.guards import vet
from kg2rdf.core.store.sparql import QueryError, bind, iris_in
from kg2rdf.core.store.tokens import TOP, splice, tokenise, variables_in
from kg2rdf.editing.cells import Cells, escaped
from kg2rdf.session.own_queries import query_called
from kg2rdf.session.query_iris import graphs_named, on_unknown_graphs, with_imported_notes
from kg2rdf.session.querying import final_text, is_name, with_today
from kg2rdf.session.snapshot import Snapshot

_MARKS = {"true": "x", "false": " "}
_UNSHOWN = ("mark", "done", "line")
_DAY = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}").fullmatch
_WORDS = ("render", "list", "table", "tasks", "gather")


def _stable_order(query: str, variables: list[str], rows: list[list[str]]) -> list[int]:
    """The rows' numbers, in an order that is the same on every run: the query's own, and then by their text."""
    ordering = itertools.dropwhile(lambda t: (t.text, t.group) != ("ORDER", TOP), tokenise(query))
    keys = [token.text[1:] for token in ordering if token.kind == "variable"]
    if not set(keys) <= set(variables):
        return list(range(len(rows)))
    columns = [variables.index(key) for key in keys]
    ties = itertools.groupby(range(len(rows)), lambda n: [rows[n][column] for column in columns])
    return [n for _, tied in ties for n in sorted(tied, key=lambda n: (str(rows[n]).casefold(), rows[n]))]


def _with_texts_gathered(query: str) -> tuple[str, dict[str, str]]:
    """The query with STR in each `GROUP_CONCAT(?x)`, as Oxigraph joins no IRIs, and each one's separator by column."""
    tokens, edits, columns = tokenise(query), [], dict[str, str]()
    for index, word in enumerate(tokens):
        if word.text == "GROUP_CONCAT":
            end = next((n for n in range(index + 2, len(tokens)) if tokens[n].depth <= word.depth), index)
            inside = tokens[index + 2 : end]
            value, *rest = [token for token in inside if token.text != "DISTINCT"] or [word]
            if value.kind == "variable" and all(token.text == ";" for token in rest[:1]):
                edits.append((value.start, value.end, f"STR({value.text})"))
            after = [token.text for token in tokens[end + 1 : end + 3]]
            written = rest[-1].text[1:-1] if any(token.text == "SEPARATOR" for token in rest) else " "
            columns |= {name[1:]: written.replace("\\n", "\n") for name in after[1:] if after[0] == "AS"}
    return splice(query, edits), columns


def _as_shown(query: str, answer: Solutions) -> Solutions:
    """`SELECT *` has its columns in the order of the query, and without ?this."""
    words = (token.text for token in tokenise(query) if token.text not in ("DISTINCT", "REDUCED"))
    if ("SELECT", "*") not in itertools.pairwise(words):
        return answer
    variables = answer.variables
    wanted = set(variables) - {"this"} or variables
    shown = [name for name in dict.fromkeys([*variables_in(query), *variables]) if name in wanted]
    return Solutions(shown, [tuple(row[variables.index(name)] for name in shown) for row in answer.rows])


def _gathered(rows: Sequence[tuple[Sequence[Any], list[str]]]) -> Iterator[list[str]]:
    """From terms and their cells: one row for each first term, with the different terms of each column in one cell."""
    for alike in grouped((terms[0], zip(terms, cells, strict=True)) for terms, cells in rows).values():
        yield [", ".join(filter(None, dict(column).values())) for column in zip(*alike, strict=True)]


class Answers:
    def __init__(self, snapshot: Snapshot):
        self._snapshot = snapshot

    def _answer(self, query: str, source: str) -> tuple[str, Dataset, Answer]:
        snapshot = self._snapshot
        named = query_called(query.strip(), lambda: snapshot.settings) if is_name(query.strip()) else None
        vet(query)
        contents = snapshot.contents_named(named.text if named else query)
        dataset = snapshot.with_contents(snapshot.with_data(), contents)
        query = final_text(named, {}, dataset.select, snapshot) if named else query
        for notice in on_unknown_graphs(graphs_named(query, dataset.prefixes), dataset.named_graphs()):
            progress.notice(f"{source}: {notice}")
        text = with_imported_notes(_with_texts_gathered(query)[0], dataset, snapshot.imported)
        this = ox.NamedNode(snapshot.iris.of(source))
        return query, dataset, dataset.query(with_today(bind(text, {"this": this}, in_subqueries=True)))

    def _task(self, cells: Cells, variables: list[str], terms: Sequence[Any], shown: list[str]) -> str:
        """Its checkbox is that of its first column, or else what ?mark or ?done says."""
        first, row = terms[0], dict(zip(variables, terms, strict=True))
        owner = self._snapshot.iris.owner(first.value) if isinstance(first, ox.NamedNode) else None
        given = [term.value for name in ("mark", "done") if isinstance(term := row.get(name), ox.Literal)]
        mark = cells.value(first, "mark") or next((_MARKS.get(value, value) for value in given), "")
        if len(mark) != 1:
            raise QueryError("A task list needs a task in its first column, or a column ?mark or ?done.")
        written = dict(zip(variables, shown, strict=True))
        if isinstance(first, ox.Literal) and isinstance(note := row.get("note"), ox.NamedNode):
            owner = self._snapshot.iris.path(note.value)
            lead = next((name for name in variables if name not in _UNSHOWN), variables[0])
            # What GROUP_CONCAT gathered is links already.
            if owner and isinstance(row[lead], ox.Literal) and written[lead] == escaped(row[lead].value):
                written[lead] = cells.with_links(row[lead].value, owner)
        text, *rest = [cell for name, cell in written.items() if name not in _UNSHOWN] or [""]
        rest = [text, *(cell for cell in rest if not (_DAY(cell) and cell in text))]
        if owner and (link := cells.note(owner)) not in rest[1:]:
            rest.append(link)
        return f"- [{mark if mark.isprintable() else ' '}] " + ", ".join(filter(None, rest))

    def lines(self, query: str, source: str, words: Collection[str]) -> list[str]:
        """The answer for the note at `source`: a list for one column, else a table. Raises QueryError."""
        for word in sorted(word for word in words if word.isalpha() and word not in _WORDS):
            progress.notice(
                f'{source}: "{word}" on a sparql fence changes nothing.{did_you_mean(word, _WORDS)}'
            )
        query, dataset, answer = self._answer(query, source)
        if isinstance(answer, bool):
            return ["Yes." if answer else "No."]
        this, table = self._snapshot.iris.of(source), as_table(answer)
        if this in iris_of(table) and not iris_in(query, dataset.prefixes).isdisjoint(OF_THIS_COPY):
            progress.notice(
                f"{source}: An answer goes by the time or size of the note that holds it, so writing it makes it "
                "stale. Leave that note out, as with FILTER (?note != ?this)."
            )
        query = "" if isinstance(answer, list) else query
        table = _as_shown(query, table)
        if not table.rows or not (variables := list(table.variables)):
            return ["No results."]
        as_list = "list" in words or "tasks" in words or (len(variables) == 1 and "table" not in words)
        cells = Cells(self._snapshot, dataset, source, "|" if as_list else "\\|")
        joined = _with_texts_gathered(query)[1]
        written = [
            [cells.of(term, joined.get(name, "")) for name, term in zip(variables, row, strict=True)]
            for row in table.rows
        ]
        ordered = [(table.rows[n], written[n]) for n in _stable_order(query, variables, written)]
        are_tasks = "tasks" in words or (
            as_list and "list" not in words and all(cells.value(row[0], "mark") for row in table.rows)
        )
        if are_tasks:
            return [self._task(cells, variables, *pair) for pair in ordered]
        rows = list(_gathered(ordered)) if "gather" in words else [row for _, row in ordered]
        if as_list:
            return ["- " + ", ".join(filter(None, row)) for row in rows]
        header = [list(map(escaped, variables)), ["---"] * len(variables)]
        return ["| " + " | ".join(row) + " |" for row in (*header, *rows)]
