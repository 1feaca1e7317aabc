"""The templates in shapes/templates/, and users' text as it may stand in one."""

import functools
import re
from collections.abc import Iterable
from string import Template

from kg2rdf.base.files import shipped
from kg2rdf.base.terms import literal


@functools.cache
def template(name: str) -> Template:
    return Template(shipped("shapes", "templates", f"{name}.ttl.in").read_text(encoding="utf-8"))


def escaped(text: str) -> str:
    """For a place between a template's quotation marks."""
    return literal(text)[1:-1]


def strings(values: Iterable[str]) -> str:
    return " ".join(map(literal, values))


def exactly(text: str) -> str:
    """A regular expression that XPath, Python and Rust all read as this text, escaped."""
    return escaped(re.sub(r"([\\.?*+(){}\[\]|^$])", r"\\\1", text))
