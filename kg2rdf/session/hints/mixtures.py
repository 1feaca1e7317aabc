"""Hints on a field with values of several kinds, of which a comparison or a sum takes only some."""

from collections import Counter
from collections.abc import Iterator

import pyoxigraph as ox

from kg2rdf.base.terms import FIELD, ITEM
from kg2rdf.base.text import shorten
from kg2rdf.session.hints.evidence import Evidence, Share
from kg2rdf.session.hints.query_conditions import NOW, Conditions, Operand
from kg2rdf.session.hints.values import TIMES, day_of, noun


def fields_of(variable: Operand, found: Conditions) -> list[ox.NamedNode]:
    """None for a variable whose kind the query tests, as it then knows of the mixture."""
    if not isinstance(variable, ox.Variable) or variable in found.sifted:
        return []
    return [key for key in found.keys(variable) if key.value.startswith((FIELD, ITEM))]


def given_kinds(graph: Evidence, operand: Operand, found: Conditions) -> set[str]:
    """Those that the query itself gives it."""
    if isinstance(operand, ox.Variable):
        return {"datetime"} if operand == NOW else set(map(graph.kind, found.given.get(operand, [])))
    return {graph.kind(operand)} if operand else set()


def _sample(graph: Evidence, share: Share) -> str:
    place = min((path.value for path in graph.column("path", note=share.note)), default="")
    where = f" in {'the template ' * share.in_template}{place}" if place else ""
    return shorten(graph.show(share.first), 80) + where


def _holds(graph: Evidence, key: ox.NamedNode, odd: list[Share], total: int) -> str:
    number = sum(share.number for share in odd if share.kind == odd[0].kind)
    start = f"{graph.show(key)} holds {noun(odd[0].kind)} in {number:,} of its {total:,} values"
    return f"{start}, such as {_sample(graph, odd[0])}"


def _passed_over(graph: Evidence, key: ox.NamedNode, variable: str, wanted: set[str]) -> Iterator[str]:
    shares = graph.shares(key)
    own = [share for share in shares if not share.in_template]
    kinds, total = {share.kind for share in own}, sum(share.number for share in own)
    for kind in sorted(kinds - wanted - {"other"}):
        start = _holds(graph, key, [share for share in own if share.kind == kind], total)
        hint = (
            f"{start}. That does not compare with {noun(min(wanted))}, so those rows are missed or misjudged."
        )
        if kind in TIMES and wanted & TIMES:
            yield f"{hint} Compare days: write {day_of(variable)} in place of {variable}" + (
                "" if "date" in wanted else ", and a date on the other side"
            )
        elif wanted == {"text"} and kinds.isdisjoint(wanted) and kind in (*TIMES, "number"):
            example = 'a date as "2031-03-04"^^xsd:date' if kind in TIMES else "a number without quotes"
            yield f"{hint} Write {example}"
        elif kind == "text" and key.value.startswith(FIELD):  # an item's fields take no `kind`
            yield f"{hint} With `kind: {min(wanted)}` on the field, each is read as one or reported."
        else:
            yield hint
    passing = [share for share in shares if share.kind in wanted]
    if own and passing and all(share.in_template for share in passing):
        yield (
            f"Only templates can pass this comparison: no other note has {noun(passing[0].kind)} under "
            f"{graph.show(key)}. One is {_sample(graph, passing[0])}."
        )


def on_orderings(graph: Evidence, found: Conditions) -> Iterator[str]:
    wanted: dict[Operand, set[str]] = {}
    for test in found.orderings:
        for one, other in ((test.left, test.right), (test.right, test.left)):
            if not (keys := fields_of(one, found)):
                continue
            kinds = given_kinds(graph, other, found)
            if not kinds and (others := fields_of(other, found)):  # two fields go by their commonest kind
                numbers = Counter[str]()
                for share in (
                    share for key in sorted({*keys, *others}, key=str) for share in graph.shares(key)
                ):
                    numbers[share.kind] += 0 if share.in_template else share.number
                kinds = {kind for kind, _ in numbers.most_common(1)}
            wanted.setdefault(one, set()).update(kinds - {"other"})
    for variable, kinds in wanted.items():
        for key in fields_of(variable, found) if kinds else ():
            yield from _passed_over(graph, key, str(variable), kinds)


def on_sums(graph: Evidence, found: Conditions) -> Iterator[str]:
    """A template's text counts here, since it spoils a sum as any other does."""
    for function, variable in found.summed:
        for key in fields_of(variable, found):
            shares = graph.shares(key)
            if odd := [share for share in shares if share.kind != "number"]:
                start = _holds(graph, key, odd, sum(share.number for share in shares))
                remedy = f"Correct those, or leave them out with FILTER isNumeric({variable})"
                if odd[0].kind == "duration":
                    remedy = "To add up time, write it as a number, such as of minutes."
                yield f"{start}, and {function} takes only numbers. {remedy}"
