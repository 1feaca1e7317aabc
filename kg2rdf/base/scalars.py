"""Reads a piece of text as a number, a boolean, a date, a timestamp, a duration or a URL.

Each is given in the form that the store keeps, so that both engines and every export hold the same text.
"""

import functools
import math
import re
from decimal import Decimal
from typing import NamedTuple
from urllib.parse import quote

from kg2rdf.base import dates
from kg2rdf.base.terms import XSD

KINDS = ("number", "integer", "boolean", "date", "datetime", "duration", "url")

_NUMBER = re.compile(r"[-+−]?(?:[0-9]++(?:\.[0-9]*+)?|\.[0-9]++)(?:[eE][-+]?[0-9]{1,3})?").fullmatch
_OTHER_BASE = re.compile(r"0x[1-9a-fA-F][0-9a-fA-F]{0,13}|0o[1-7][0-7]{0,17}").fullmatch
_LEADING_ZERO = re.compile(r"[-+]?0[0-9]|−").match
_DIGITS = 18
"""The most that the store keeps on either side of the point."""
BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_URL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]++:\S++").fullmatch
_NOT_IN_IRI = re.compile(r"""["<>\\^`{|}]|%(?![0-9A-Fa-f]{2})""")


class Scalar(NamedTuple):
    datatype: str
    """Its name in XML Schema, or `url`."""
    text: str

    @property
    def term(self) -> str:
        """In N-Triples syntax."""
        return f"<{self.text}>" if self.datatype == "url" else f'"{self.text}"^^<{XSD}{self.datatype}>'


def _number(text: str) -> Scalar | None:
    if _OTHER_BASE(text):
        return Scalar("integer", str(int(text, 0)))
    if len(text) > 400 or not _NUMBER(text):
        return None
    value = Decimal(text.replace("−", "-"))
    whole, _, fraction = f"{value:f}".partition(".")
    fraction = fraction.rstrip("0")
    if len(whole.lstrip("-")) <= _DIGITS and len(fraction) <= _DIGITS:
        canonical = f"{whole}.{fraction}" if fraction else str(int(whole))
        return Scalar("integer" if text.lstrip("-+−").isdigit() else "decimal", canonical)
    if not math.isfinite(near := float(value)) or not near:
        return None
    return Scalar("double", f"{Decimal(repr(near)).normalize():f}")


def _url(text: str) -> Scalar | None:
    import pyoxigraph as ox

    if not _URL(text):
        return None
    # A browser takes these characters as they are, and an IRI does not.
    address = _NOT_IN_IRI.sub(lambda found: quote(found[0], safe=""), text)
    for attempt in (address, re.sub(r"[\[\]]", lambda found: quote(found[0]), address)):
        try:
            return Scalar("url", ox.NamedNode(attempt).value)
        except ValueError:
            continue
    return None


@functools.lru_cache(maxsize=1 << 14)
def read_as(kind: str, text: str, format: str = "") -> Scalar | None:
    """The value that `text` has for a field of this kind, or None if it has none, or more than one."""
    text = text.strip()
    if kind in ("number", "integer") and (found := _number(text)):
        is_whole = found.datatype != "double" and "." not in found.text  # one term for 4 and 4.0
        return Scalar("integer", found.text) if is_whole else found if kind == "number" else None
    if kind == "boolean" and text.lower() in BOOLEANS:
        return Scalar("boolean", str(BOOLEANS[text.lower()]).lower())
    if kind == "datetime" and (moment := dates.timestamp(text, format)):
        return Scalar("dateTime", moment)
    if kind in ("date", "datetime") and len(days := dates.days(text, format)) == 1:
        return Scalar("date", days[0]) if kind == "date" else Scalar("dateTime", f"{days[0]}T00:00:00")
    if kind == "duration" and (length := dates.duration(text)):
        return Scalar("duration", length)
    return _url(text) if kind == "url" else None


@functools.lru_cache(maxsize=1 << 14)
def guess(text: str, quoted: bool = False) -> Scalar | None:
    """What YAML, Obsidian or Dataview takes a value for, if that is not text.

    Quotes make a number text, but the last two take a date for a date with or without them.
    """
    if text[4:5] == "-" and text[:4].isdigit():
        if moment := dates.timestamp(text):
            return Scalar("dateTime", moment)
        return Scalar("date", text) if len(text) == 10 and dates.days(text) == (text,) else None
    if quoted or not text:
        return None
    if text in ("true", "True", "TRUE", "false", "False", "FALSE"):
        return Scalar("boolean", text.lower())
    found = None if _LEADING_ZERO(text) else _number(text)
    if found and found.datatype == "double" and (Decimal(found.text) != Decimal(text) or "." not in text):
        return None  # digits that a number would lose, or a hash such as 12e345
    return found
