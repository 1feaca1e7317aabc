"""Variables that are used where they have no one value: outside their group, or as the name of a second."""

from collections.abc import Iterator

from kg2rdf.core.store.slips.attempt import Attempt, Slip
from kg2rdf.core.store.tokens import AGGREGATES, TOP


def _rebound(query: Attempt) -> Iterator[Slip]:
    """Each AS is given a new name in turn, so the one that at last helps is at fault."""
    repair = {}
    for index in reversed(range(min(query.stop, len(query.tokens)))):
        name = query[index].text
        if query[index - 1].text == "AS" and sum(token.text == name for token in query.tokens) > 1:
            repair[index] = f"?_new{index}"
            reason = f"{name} already has a value, so AS cannot give it one. Choose a new name, or compare with FILTER."
            yield Slip(index, reason, dict(repair), is_scope=True)


def _columns(query: Attempt, select: int) -> Iterator[int]:
    """The tokens of a SELECT clause, without what is inside an aggregate or an EXISTS."""
    index = select + 1
    while query[index].text not in ("WHERE", "FROM", "{", ""):
        yield index
        if query[index].text in (*AGGREGATES, "EXISTS"):
            index = max(index, query.partners.get(index + 1, index))
        index += 1


def _ungrouped(query: Attempt, select: int) -> Iterator[Slip]:
    own = [n for n in range(select, len(query.tokens)) if query[n].group == query[select].group]
    columns, words = list(_columns(query, select)), {query[n].text for n in own}
    plain = [n for n in columns if query[n].within == "clauses" and query[n].kind == "variable"]
    for index in (n for n in plain if any(query[m].text == query[n].text for m in plain if m < n)):
        yield Slip(index, f"{query[index].text} is selected twice. Take one out.", {index: ""})
    if words.isdisjoint((*AGGREGATES, "GROUP", "HAVING")):
        return
    for index in (n for n in columns if query[n].text == "*" and query[n].within == "clauses"):
        reason = "SELECT * cannot go with GROUP BY or an aggregate. Name the variables."
        yield Slip(index, reason, {index: "(1 AS ?_all)"}, is_scope=True)
    keys = {query[n].text for n in own if query[n].kind == "variable" and query.clause(n) == "GROUP"}
    loose = [n for n in columns if query[n].kind == "variable" and query[n - 1].text != "AS"]
    repair = {}
    for index in (n for n in reversed(loose) if query[n].text not in keys):
        name = query[index].text
        repair[index] = f"(1 AS ?_new{index})" if index in plain else "1"
        if query[index - 2].text == "BOUND":
            repair[index - 2] = "STR"
        if any(query[n - 1].text == "AS" and query[n].text == name for n in columns):
            # The standard allows it, but Oxigraph refuses it and rdflib gives it no value.
            reason = f"beside an aggregate, {name} cannot be used in the SELECT that names it. Repeat its expression."
        elif "GROUP" in words:
            reason = f"{name} is selected but not grouped. Add it to GROUP BY, or select SAMPLE({name}) in its place."
        else:
            names = " ".join(dict.fromkeys(query[n].text for n in plain)) or name
            reason = f"{name} is selected beside an aggregate. Add GROUP BY {names} after the closing }}."
        yield Slip(index, reason, dict(repair), is_scope=True)


def in_scope(query: Attempt) -> Iterator[Slip]:
    """The parser checks these only at the end of a group or a query."""
    at_end = query.stop == len(query.tokens) or "}" in (query[query.stop].text, query[query.stop - 1].text)
    if query.unpaired or not at_end:
        return
    selects = [n for n, token in enumerate(query.tokens[: query.stop]) if token.text == "SELECT"]
    queries = {TOP, *(query[n].group for n in selects)}
    misplaced = [n for n, t in enumerate(query.tokens) if t.text in AGGREGATES and t.group not in queries]
    if misplaced and misplaced[0] + 1 in query.partners:
        reason = f"{query[misplaced[0]].text} cannot stand inside WHERE. Select it, or test it with HAVING."
        repair = {n: "" for m in misplaced for n in range(m, query.partners.get(m + 1, m) + 1)}
        yield Slip(misplaced[0], reason, repair | dict.fromkeys(misplaced, "1"), is_scope=True)
    for select in selects:
        yield from _ungrouped(query, select)
    yield from _rebound(query)
