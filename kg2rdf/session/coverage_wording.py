"""Says what a validation looked at."""

from collections.abc import Iterator

from kg2rdf.base.text import count
from kg2rdf.session.coverage import Coverage


def coverage_lines(covered: Coverage) -> Iterator[str]:
    """How many notes were checked against which rules, and which rules had nothing to check."""
    against = [count(covered.rules, "field rule")] * bool(covered.rules)
    against += [f"{count(covered.user_shapes, 'shape')} of your own"] * bool(covered.user_shapes)
    against += [f"the kg format ({count(covered.graph_notes, 'note')})"] * bool(covered.graph_notes)
    text = f"Checked {count(covered.notes, 'note')}"
    text += f" against {' and '.join(against)}" if against else " for faults in how they are written"
    if covered.types:
        text += ": " + ", ".join(f"{name} {number:,}" for name, number in covered.types.items())
        text += f", no type {covered.untyped:,}" * bool(covered.untyped)
    yield text + "." + f" Left out {count(covered.templates, 'template')}." * bool(covered.templates)
    if covered.passed_over:
        files = count(covered.passed_over, "note")
        yield f"The profile left out {files}: those named _*.md, and those in logs, tmp, exports and the like."
    if covered.skill_ontology:
        yield f"The ontology is {covered.skill_ontology}."
    if covered.notes and not (covered.has_schema or covered.user_shapes):
        yield "This vault has no schema, so no property was checked. `kg2rdf init --learn` drafts one."
    if covered.faults:
        yield f"The schema has {count(covered.faults, 'problem')}, so some of its rules may not have been applied."
    if covered.idle_types:
        yield f"No note has the type {', '.join(covered.idle_types)}."
    for key in covered.idle_keys:
        yield f'No note has the key "{key}", so the links that go by it lead nowhere.'
    for shape in covered.idle_shapes:
        yield f"No note matched {shape}."
