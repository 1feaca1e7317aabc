"""Reads a user's own rule: what it gives, what it reads, and what it must wait for."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.core.reasoning.flat import groups_in, read_group, read_template, variables_of, with_whole_iris
from kg2rdf.core.reasoning.rules import Rule, StagedRule
from kg2rdf.core.reasoning.written import WrittenRule
from kg2rdf.core.store.guards import check_syntax
from kg2rdf.core.store.sparql import tables_in
from kg2rdf.core.store.tokens import form_of, prologue_of, tokenise, with_tight_calls

_CHANGING = ("NOW", "RAND", "UUID", "STRUUID", "BNODE")
_INVENTING = ("BIND", "AS")


def _refusals(text: str, words: set[str]) -> Iterator[str]:
    if (form := form_of(text)) != "CONSTRUCT":
        remedy = "List it under `checks` in kg2rdf.toml, or" if form == "SELECT" else "Now"
        yield f"is no CONSTRUCT query. {remedy} write it as CONSTRUCT {{ … }} WHERE {{ … }}."
    elif len(groups_in(text)) < 2:
        yield "gives only what it reads. Write what follows after CONSTRUCT, in braces."
    for word in sorted(words.intersection(_CHANGING)):
        remedy = "Write [] in its template." if word == "BNODE" else "Use it in a query or a check."
        yield f"uses {word}(), which makes a new value each time that it runs. {remedy}"
    for word in sorted(words.intersection(("FROM", "GRAPH"))):
        yield f"uses {word}, but a rule reads the whole reasoned graph. Take it out."


def read_own_rule(written: WrittenRule, prefixes: Mapping[str, str]) -> Rule | StagedRule:
    """Raises Kg2rdfError."""

    def refusal(reason: str) -> Kg2rdfError:
        return Kg2rdfError(f"The rule {written.name} {reason}", written.path, written.line)

    if not tokenise(written.text):
        raise refusal("has no query. Write one, as CONSTRUCT { … } WHERE { … }, or remove the file.")
    try:
        check_syntax(written.text, prefixes)
    except Kg2rdfError as error:
        message = f"The rule {written.name} cannot be run. {error.message}"
        raise Kg2rdfError(message, written.path, written.line or error.line) from None
    text = with_whole_iris(with_tight_calls(written.text), prefixes)
    tokens = tokenise(text)
    words = {token.text for token in tokens if token.kind == "word"}
    if reason := next(_refusals(text, words), None):
        raise refusal(reason)
    template, where, *_ = groups_in(text)
    if not (head := read_template(text[template[0] + 1 : template[1] - 1])):
        raise refusal("gives no triple that RDF can hold. Mend what follows CONSTRUCT, and write whole IRIs.")
    selection = f"{prologue_of(text)}SELECT * {text[slice(*where)]}"
    if not check_syntax(f"{prologue_of(text)}SELECT (1 AS ?_) {text[slice(*where)]}", {}):
        raise refusal("calls a function that the store does not have. Check the spelling of its name.")
    columns = check_syntax(selection, {}) + [name for table in tables_in(text) for name in table.variables]
    bound = {f"?{name}" for name in columns}
    named = {token.text for token in tokens if token.kind == "variable"}
    given = {
        b.text
        for a, b in pairwise(tokens)
        if a.text == "AS" or (b.within == "patterns" and b.start > where[0])
    }
    for name in sorted((set(variables_of(head)) - bound) | (named - bound - given)):
        why = "A rule must give the same on every day." if name == "?today" else "Check its spelling."
        raise refusal(f"never gives {name} a value. {why}")
    makes_nodes = any(term[0] == "_" for pattern in head for term in pattern)
    group = read_group(text[where[0] + 1 : where[1] - 1])
    if group and not makes_nodes and tokens[-1].end == where[1] and words.isdisjoint(("BASE", "EXISTS")):
        return Rule(written.name, head, *group, written=written)
    from kg2rdf.core.reasoning.staged import read_staged

    shown = " ".join(variables_of(head)) or "(1 AS ?_)"
    distinct = "DISTINCT " * words.isdisjoint(("LIMIT", "OFFSET"))
    query = f"{prologue_of(text)}SELECT {distinct}{shown} {text[where[0] :]}"
    try:
        return read_staged(written, head, query, makes_nodes or not words.isdisjoint(_INVENTING))
    except RecursionError:
        raise refusal("is nested too deeply, or has too long a chain. Write it as several rules.") from None
    except Kg2rdfError as error:
        raise refusal(f"must be standard SPARQL 1.1. {error.message}") from None
