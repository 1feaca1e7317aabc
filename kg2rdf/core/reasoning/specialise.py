"""Makes a rule for each axiom of a vocabulary, from the queries in `queries/rules/owl/` and `inconsistent/`.

The first group of such a query's WHERE clause is about the vocabulary. It runs once, and each of its solutions
is put into the rest, which is about the notes.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from kg2rdf.base.terms import VOCABULARY, A, Triple, prefixes
from kg2rdf.core.reasoning import datatypes
from kg2rdf.core.reasoning.axioms import EVERYTHING, Axioms
from kg2rdf.core.reasoning.flat import groups_in, read_group, read_template, variables_of, with_whole_iris
from kg2rdf.core.reasoning.rules import HIDDEN, Rule
from kg2rdf.core.store.dataset import Dataset, as_table
from kg2rdf.core.store.named import NamedQuery, named_query, query_names
from kg2rdf.core.store.sparql import QueryError, as_sparql_text
from kg2rdf.core.store.tokens import form_of, origin_of, splice, substitute, tokenise, variables_in

BROKEN = f"<{HIDDEN}broken:"
"""Starts the property with which a rule marks the inconsistencies that it finds."""
_FOLDERS = ("rules/owl/", "rules/inconsistent/")


class _Template(NamedTuple):
    rule: Rule
    axioms: str
    """The group that selects its axioms."""
    member: str
    """The variable for the first member of the axiom's list, if it has one."""


def _read(query: NamedQuery) -> _Template:
    text = with_whole_iris(query.text, {})
    *template, where = (text[start + 1 : end - 1] for start, end in groups_in(text))
    first = groups_in(where)[:1]
    about_axioms, rest = (where[slice(*first[0])], where[first[0][1] :]) if first else ("{}", where)
    tokens = tokenise(about_axioms)
    lists = [
        (a, b, c) for a, b, c in zip(tokens, tokens[1:], tokens[2:], strict=False) if b.text[-2:] == "_1"
    ]
    about_axioms = splice(about_axioms, [(a.start, c.end, "?list") for a, _, c in lists])
    if form_of(text) == "SELECT":
        shown = [f"?{name}" for name in variables_in(text[: groups_in(text)[0][0]])]
        head = ((shown[0], BROKEN, shown[-1]),)
    else:
        head = read_template(template[0]) or ()  # type: ignore[assignment]
    group = read_group(rest)
    if not head or group is None:
        message = "After its first group, a rule can have only triple patterns and FILTERs."
        raise QueryError(message, origin_of(query.text))
    axiom = read_template(with_whole_iris(" ".join(query.directives.get("axiom", ())), prefixes()))
    says = " ".join(query.directives.get("says", ())).replace(",", " ,").split()
    name = query.name.rpartition("/")[2]
    rule = Rule(
        name, head, *group, axiom[0] if axiom else None, None, tuple(says), "shares" in query.directives
    )
    return _Template(rule, about_axioms, lists[0][1].text if lists else "")


def _renamed(patterns: tuple[Triple, ...], terms: Mapping[str, str]) -> tuple[Triple, ...]:
    return tuple((terms.get(s, s), terms.get(p, p), terms.get(o, o)) for s, p, o in patterns)


def _stretched(rule: Rule, length: int) -> Rule:
    """For a list of this length: ?x_0 and ?x_1 become ?x_1 and ?x_2 for its second member, and so on."""
    numbered = [name for name in variables_of(rule.body) if name[-2:] in ("_0", "_1")]
    body = (
        pattern
        for place in range(length)
        for pattern in _renamed(rule.body, {name: f"{name[:-1]}{int(name[-1]) + place}" for name in numbered})
    )
    last = {name: f"{name[:-1]}{length}" for name in numbered if name[-1] == "1"}
    return rule._replace(head=_renamed(rule.head, last), body=tuple(dict.fromkeys(body)))


def _filled(rule: Rule, terms: Mapping[str, str], axioms: Axioms) -> Rule:
    def forwards(patterns: tuple[Triple, ...]) -> tuple[Triple, ...]:
        return tuple(
            (o, inverse, s) if (inverse := axioms.inverted(p)) else (s, p, o)
            for s, p, o in _renamed(patterns, terms)
        )

    filters = substitute(rule.filters, {name: as_sparql_text(term) for name, term in terms.items()})
    return rule._replace(
        head=forwards(rule.head),
        body=forwards(rule.body),
        filters="".join(filters),  # as plain text, which the cache can hold
        axiom=rule.axiom and _renamed((rule.axiom,), terms)[0],
        says=tuple(terms.get(word, word) for word in rule.says),
    )


def _without_built_in_classes(rule: Rule) -> Rule | None:
    """No triple says that something is an owl:Thing or in a datatype, so a test stands in for each."""
    typed = [(s, o) for s, p, o in rule.body if p == A and datatypes.is_datatype(o)]
    body = tuple((s, p, o) for s, p, o in rule.body if not (p == A and (o in EVERYTHING or (s, o) in typed)))
    filters = rule.filters + "".join(f"\nFILTER ({datatypes.fits(*pair)})" for pair in typed)
    rule = rule._replace(body=body, filters=filters)
    subject, predicate, kind = rule.head[0]
    if not {*variables_of(rule.head), *(s for s, _ in typed if s[0] == "?")} <= set(variables_of(body)):
        return None
    if any(p[0] == '"' for _, p, _ in (*rule.head, *body)) or (predicate == A and kind in EVERYTHING):
        return None
    if predicate == A and datatypes.is_datatype(kind):
        having = next((pattern for pattern in body if pattern[2] == subject), None)
        if having is None or (test := datatypes.clashes(subject, kind)) is None:
            return None
        says = (having[0], "has", subject, "for", having[1], ",", "which", "takes", kind)
        head = ((having[0], BROKEN, subject),)
        return rule._replace(name="datatype", head=head, filters=f"{filters}\nFILTER {test}", says=says)
    return rule


def _rules_of(template: _Template, vocabulary: Dataset, axioms: Axioms) -> Iterator[Rule]:
    table = as_table(vocabulary.query(f"SELECT DISTINCT * {{ {template.axioms} }}", graphs=[VOCABULARY]))
    rows = ({f"?{n}": str(t) for n, t in zip(table.variables, row, strict=True) if t} for row in table.rows)
    for terms in sorted(rows, key=lambda terms: sorted(terms.items())):
        rule = template.rule
        if template.member:
            if not (members := axioms.members(terms["?list"])):
                continue
            rule = _stretched(rule, len(members))
            terms |= {f"{template.member[:-1]}{n}": member for n, member in enumerate(members, 1)}
        if made := _without_built_in_classes(_filled(rule, terms, axioms)):
            yield made


def specialise(vocabulary: Dataset, axioms: Axioms) -> list[Rule]:
    """`vocabulary` and `axioms` have the same triples."""
    templates = (_read(named_query(name)) for name in query_names() if name.startswith(_FOLDERS))
    found = (rule for template in templates for rule in _rules_of(template, vocabulary, axioms))
    return [
        rule._replace(head=_renamed(rule.head, {BROKEN: f"{BROKEN}{number}>"}))
        for number, rule in enumerate(found)
    ]
