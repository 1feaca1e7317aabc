"""What each code stands for, apart from any one finding."""

from collections.abc import Iterable
from typing import NamedTuple

from kg2rdf.core.validation.findings import Finding
from kg2rdf.core.validation.rulebook import FILE_FINDINGS, USER_CODE, Rule

_CHANGE_EDGE, _DROP_EDGE = "Change the edge, or the note's type.", "Remove or reverse the edge that is wrong."
_SET_FIELD = "Set it to one of the values that the ontology lists."
# For the codes that have no shape, and those whose shapes each name a type, an edge or a field.
_GENERAL = FILE_FINDINGS | {
    "KG001": ("A path to check does not exist", "Check its spelling."),
    "KG108": ("The namespace of kg.id is not the type", "Start the id with the type, or change the type."),
    "KG110": ("The note has no tag for its type", "Add kg/ and the type to tags."),
    "KG120": ("A required field of kg is missing", _SET_FIELD),
    "KG121": ("A field of kg is not a string", _SET_FIELD),
    "KG122": ("A field of kg is not one of its values", _SET_FIELD),
    "KG123": ("A field is not a date, a number or text, as its rule asks", "Write it as one."),
    "KG124": ("A field is set without one that it requires", "Add the other field, or remove this one."),
    "KG125": ("A field is set without one that should go with it", "Add the other field."),
    "KG510": ("The source of an edge is of the wrong type", _CHANGE_EDGE),
    "KG511": ("The target of an edge is of the wrong type", _CHANGE_EDGE),
    "KG512": ("An edge runs in a cycle that leads back to this note", _DROP_EDGE),
    "KG513": ("An edge joins the note to itself", _DROP_EDGE),
    "KG514": ("An edge has more targets than its max_count", "Remove an edge, or mark it deprecated."),
    "KG600": ("A required field is missing", "Add it, or change the rule in the ontology."),
    "KG601": ("A field is of the wrong kind", "Write it as its kind is written."),
    "KG602": ("A field is not one of its values", "Correct it, or add it to the values in the ontology."),
    "KG603": ("A field is out of range, or does not fit its pattern", "Correct it, or change the rule."),
    "KG604": ("A field has too many values", "Keep one, or give the field `many: true` in the ontology."),
    "KG605": ("A field links to a note of the wrong type, or to no note", "Change the link, or that note."),
    "KG606": ("A field is not unique", "Give each note a value of its own."),
    "KG607": ("A key is not declared", "Remove it, or declare it in the ontology."),
    "KG700": ("The notes and the axioms cannot all be true", "Change or remove one of those statements."),
    USER_CODE: ("A note breaks one of your own shapes", "Mend the note, or change the shape."),
}


class Description(NamedTuple):
    """No part is empty."""

    short: str
    full: str
    remedy: str


def _sentences(texts: Iterable[str]) -> str:
    return " ".join(text if text.endswith((".", "!", "?")) else f"{text}." for text in texts)


def _distinct(texts: Iterable[str]) -> list[str]:
    return sorted({" ".join(text.split()) for text in texts} - {""})


def describe(finding: Finding, rules: Iterable[Rule]) -> Description:
    """Of the finding's code. Where `rules` has that code, it is the same whichever finding is given."""
    if finding.code in _GENERAL:
        short, remedy = _GENERAL[finding.code]
        return Description(short, _sentences([short, remedy]), remedy)
    own = [rule for rule in rules if rule.code == finding.code]
    messages = _distinct([rule.message for rule in own] or [finding.message])
    remedies = _distinct([rule.remedy for rule in own] or [finding.remedy]) or [_GENERAL[USER_CODE][1]]
    # A message with a placeholder, such as {?value}, reads well only in a finding.
    messages = [text for text in messages if "{?" not in text and "{$" not in text]
    messages = messages or [f"A note breaks the rule {finding.code}"]
    short = "; ".join(text.removesuffix(".") for text in messages)
    return Description(short, _sentences([*messages, *remedies]), _sentences(remedies))
