"""Reads a template as the note that it would make."""

import datetime
import re

from kg2rdf.base.settings import Limits
from kg2rdf.base.yamlevents import compose
from kg2rdf.base.yamltree import YamlError
from kg2rdf.core.notes.note import Note, parse_text
from kg2rdf.schema.learning.samples import Sample, sample_of

_UNKNOWN = "kg2rdfplaceholder"
_MOMENT = datetime.datetime(2031, 11, 23, 9, 15)
_TOKENS = {
    "YYYY": "%Y",
    "MMMM": "%B",
    "MMM": "%b",
    "MM": "%m",
    "DD": "%d",
    "HH": "%H",
    "mm": "%M",
    "ss": "%S",
}
_SCRIPT = re.compile(r"^[ \t]*<%[-_]?\*(?:(?!%>).)*+%>[ \t]*\n|^[ \t]*\{%[^\n]*%\}[ \t]*\n", re.S | re.M)
_PLACEHOLDER = re.compile(r"\{\{[^{}\n]*\}\}|<%(?:(?!%>|<%).)*+%>", re.S)
_CORE = re.compile(r"\{\{ *(date|time) *(?::(.*))?\}\}", re.I).fullmatch
_TEMPLATER = re.compile(
    r"""<%\W*tp\.(date\.\w+|file\.\w+_date)\((?:["']([^"']*)["'])?[^()]*\)\W*%>"""
).fullmatch
_EMPTY_INLINE = re.compile(r"::[ \t]*$", re.M)


def _filled(found: re.Match[str]) -> str:
    """A date, in the format that the placeholder asks for, or else a word that marks the value as unknown."""
    if not (call := _CORE(found[0]) or _TEMPLATER(found[0])):
        return _UNKNOWN
    name = call[1].lower()
    usual = "HH:mm" if name == "time" else "YYYY-MM-DD" + " HH:mm" * name.startswith("file")
    text = re.sub("|".join(_TOKENS), lambda token: _MOMENT.strftime(_TOKENS[token[0]]), call[2] or usual)
    return text if re.fullmatch(r"[0-9][-0-9./ :T]*|[0-9 ,]*Nov(ember)?[0-9 ,]*", text) else _UNKNOWN


def fill_in(note: Note, limits: Limits) -> Note | None:
    """The note that a template makes, or None if its frontmatter is not YAML even so."""
    text = _PLACEHOLDER.sub(_filled, _SCRIPT.sub("", note.text)).lstrip("\n")
    note = parse_text(note.path, _EMPTY_INLINE.sub(f":: {_UNKNOWN}", text), limits)
    if note.identity().unreadable:
        return None
    try:  # a key with no value is what a template is made of, and a note's reader leaves it out
        root = compose(note.yaml_text, 2, limits, keep_nulls=True).root
    except YamlError:
        return None
    note.frontmatter = root.value if root and isinstance(root.value, dict) else {}
    return note


def template_sample(note: Note) -> Sample:
    """Of a template that is filled in. A link to an unknown note has no text, and other unknowns are left out."""
    sample = sample_of(note, is_template=True)
    sample.fields = {
        key: [
            value._replace(text="") if _UNKNOWN in value.text else value
            for value in values
            if value.shape == "link" or _UNKNOWN not in value.text
        ]
        for key, values in sample.fields.items()
        if _UNKNOWN not in key
    }
    sample.tags = tuple(tag for tag in sample.tags if _UNKNOWN not in tag)
    return sample
