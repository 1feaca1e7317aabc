"""Runs a block's query for one note, and writes the answer as Markdown."""

import itertools
import re
from collections.abc import Collection
from typing import Any

import pyoxigraph as ox

from kg2rdf.base import progress
from kg2rdf.base.terms import prefixed
from kg2rdf.core.notes.spelling import UNLINKABLE, link_name, wikilink
from kg2rdf.core.store.dataset import as_table
from kg2rdf.core.store.guards import refuse_update
from kg2rdf.core.store.sparql import bind
from kg2rdf.core.store.tokens import TOP, tokenise, variables_in
from kg2rdf.session.own_queries import query_called
from kg2rdf.session.query_iris import graphs_named, on_unknown_graphs, with_imported_notes
from kg2rdf.session.querying import final_text, is_name, titles_of, with_today
from kg2rdf.session.snapshot import Snapshot

_MARKUP = re.compile(r"[\\`*\[\]<>|$#~&]|(?<![^\W_])_|_(?![^\W_])|(?<=([%=:]))\1|^[-+]|(?<=\d)[.)](?= )")
_ACTIVE_IN_LINK = re.compile(r"[`<>$]")
_CONTROL = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")


def _escaped(text: str) -> str:
    """Text that stays text, on one line."""
    return _MARKUP.sub(lambda sign: "\\" + sign[0], _CONTROL.sub(" ", text).strip())


def _is_linkable(text: str) -> bool:
    return not (UNLINKABLE.search(text) or _ACTIVE_IN_LINK.search(text))


def _in_stable_order(query: str, variables: list[str], rows: list[list[str]]) -> list[list[str]]:
    """The rows in an order that is the same on every run: the query's own, and then by their text."""
    ordering = itertools.dropwhile(lambda t: (t.text, t.group) != ("ORDER", TOP), tokenise(query))
    keys = [token.text[1:] for token in ordering if token.kind == "variable"]
    if not set(keys) <= set(variables):
        return rows
    columns = [variables.index(key) for key in keys]
    ties = itertools.groupby(rows, lambda row: [row[column] for column in columns])
    return [row for _, tied in ties for row in sorted(tied, key=lambda row: (str(row).casefold(), row))]


class Answers:
    def __init__(self, snapshot: Snapshot):
        self._snapshot = snapshot
        self._dataset = snapshot.with_data()

    def _note(self, path: str, source: str, bar: str) -> str:
        names = self._snapshot.names
        name, title = link_name(names, path, source), names.title(path)
        if not name or _ACTIVE_IN_LINK.search(name):
            return _escaped(title)
        return wikilink(name, title if _is_linkable(title) else None, bar)

    def _cell(self, term: Any, source: str, bar: str) -> str:
        if not isinstance(term, ox.NamedNode):
            return _escaped(term.value) if isinstance(term, ox.Literal) else ""
        iri, iris = term.value, self._snapshot.iris
        if path := iris.path(iri):
            return self._note(path, source, bar)
        if iri.startswith(iris.missing("")) and (label := titles_of({iri}, self._dataset, None).get(iri)):
            return wikilink(label) if _is_linkable(label) else _escaped(label)
        return _escaped(prefixed(iri, self._dataset.prefixes))

    def lines(self, query: str, source: str, words: Collection[str]) -> list[str]:
        """The answer for the note at `source`: a list for one column, else a table. Raises QueryError."""
        if is_name(query.strip()):
            named = query_called(query.strip(), lambda: self._snapshot.settings)
            query = final_text(named, {}, self._dataset.select, self._snapshot)
        refuse_update(query)
        this = ox.NamedNode(self._snapshot.iris.of(source))
        dataset = self._dataset
        for notice in on_unknown_graphs(graphs_named(query, dataset.prefixes), dataset.named_graphs()):
            progress.notice(f"{source}: {notice}")
        text = with_imported_notes(query, dataset, self._snapshot.imported)
        answer = dataset.query(with_today(bind(text, {"this": this}, in_subqueries=True)))
        if isinstance(answer, bool):
            return ["Yes." if answer else "No."]
        if isinstance(answer, list):
            answer, query = as_table(answer), ""
        variables = list(answer.variables)
        if not answer.rows or not variables:
            return ["No results."]
        as_list = "list" in words or (len(variables) == 1 and "table" not in words)
        rows = [[self._cell(term, source, "|" if as_list else "\\|") for term in row] for row in answer.rows]
        words_of_query = (
            token.text for token in tokenise(query) if token.text not in ("DISTINCT", "REDUCED")
        )
        if ("SELECT", "*") in itertools.pairwise(words_of_query):
            wanted = set(variables) - {"this"} or variables
            shown = [name for name in dict.fromkeys([*variables_in(query), *variables]) if name in wanted]
            rows, variables = [[row[variables.index(name)] for name in shown] for row in rows], shown
        rows = _in_stable_order(query, variables, rows)
        if as_list:
            return ["- " + ", ".join(filter(None, row)) for row in rows]
        header = [list(map(_escaped, variables)), ["---"] * len(variables)]
        return ["| " + " | ".join(row) + " |" for row in (*header, *rows)]
