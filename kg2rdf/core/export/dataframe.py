"""The answer to a query as a pandas DataFrame. Only this module imports pandas.

A column gets a dtype only if that holds every one of its values. Any other is a column of Python objects.
"""

import contextlib
import math
import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
import pyoxigraph as ox

from kg2rdf.base.terms import XSD
from kg2rdf.core.store.dataset import Solutions

_INTEGERS = (
    *(
        "integer",
        "long",
        "int",
        "short",
        "byte",
        "unsignedLong",
        "unsignedInt",
        "unsignedShort",
        "unsignedByte",
    ),
    *("positiveInteger", "negativeInteger", "nonPositiveInteger", "nonNegativeInteger"),
)
_DECIMAL = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)"
_FRACTION = r"(?:\.([0-9]{1,9}?)0*)?"
_DAY, _ZONE = r"(-?[0-9]{4,6}-[0-9]{2}-[0-9]{2})", r"(Z|[+-][0-9]{2}:[0-9]{2})?"
# Months and years have no fixed length, so a duration that has any stays text.
_DURATION = rf"(-?)P(?=.)(?:0+Y)?(?:0+M)?(?:([0-9]+)D)?(?:T(?=.)(?:([0-9]+)H)?(?:([0-9]+)M)?(?:([0-9]+){_FRACTION}S)?)?"


def _decimal(found: re.Match[str]) -> float | Decimal:
    exact = Decimal(found[0])
    return float(exact) if Decimal(repr(float(exact))) == exact else exact


def _moment(found: re.Match[str]) -> Any:
    """In microseconds where they do, since nanoseconds reach only from 1677 to 2262."""
    day, time, fraction, zone = found.groups("")
    unit = "ns" if len(fraction) > 6 else "us"
    if unit == "ns" and not 1677 < int(day[:-6]) < 2262:
        raise OverflowError
    if zone and not 1 < int(day[:-6]) < 9999:  # pandas needs Python's datetime to apply an offset
        raise OverflowError
    if abs(int(day[:-6])) > 290_000:  # NumPy would wrap round
        raise OverflowError
    moment = pd.Timestamp(np.datetime64(f"{day}T{time or '00:00:00'}.{fraction or 0}", unit))  # type: ignore[call-overload,unused-ignore]
    return moment.tz_localize("UTC" if zone == "Z" else zone) if zone else moment


def _duration(found: re.Match[str]) -> Any:
    days, hours, minutes, seconds = (int(part or 0) for part in found.groups()[1:5])
    fraction = found[6] or ""
    unit, digits = ("ns", 9) if len(fraction) > 6 else ("us", 6)
    ticks = (((days * 24 + hours) * 60 + minutes) * 60 + seconds) * 10**digits + int(
        fraction.ljust(digits, "0")
    )
    return pd.Timedelta(np.timedelta64(-ticks if found[1] else ticks, unit))  # type: ignore[call-overload,unused-ignore]


_FORMS: list[tuple[Sequence[str], str, Callable[[re.Match[str]], Any]]] = [
    (_INTEGERS, r"[-+]?[0-9]+", lambda found: int(Decimal(found[0]))),
    (["decimal"], _DECIMAL, _decimal),
    (["double", "float"], rf"{_DECIMAL}(?:[eE][-+]?[0-9]+)?|[-+]?INF|NaN", lambda found: float(found[0])),
    (["boolean"], "true|false|1|0", lambda found: found[0] in ("true", "1")),
    (["date"], f"{_DAY}()(){_ZONE}", _moment),
    (["dateTime", "dateTimeStamp"], rf"{_DAY}T([0-9]{{2}}:[0-9]{{2}}:[0-9]{{2}}){_FRACTION}{_ZONE}", _moment),
    (["duration", "dayTimeDuration"], _DURATION, _duration),
]
_READERS = {XSD + name: (re.compile(form).fullmatch, read) for names, form, read in _FORMS for name in names}


def _value(term: Any, name_of: Callable[[Any], str]) -> Any:
    """A literal that is not of its datatype, or that pandas cannot hold, is its text."""
    if not isinstance(term, ox.Literal):
        return None if term is None else name_of(term)
    if (reader := _READERS.get(term.datatype.value)) and (found := reader[0](term.value)):
        with contextlib.suppress(ValueError, OverflowError):
            return reader[1](found)
    return term.value


def _times(values: list[Any], given: list[Any], kind: str) -> Any:
    """Timestamps with several offsets are in UTC. One with no offset is no instant, and cannot join them."""
    zones = {value.utcoffset() if value.tz else None for value in given} if kind == "datetime64" else {None}
    if None in zones and len(zones) > 1:
        return None
    unit = "ns" if any(value.unit == "ns" for value in given) else "us"
    try:
        ticks = ["NaT" if value is None else value.as_unit(unit).asm8 for value in values]
    except (ValueError, OverflowError):
        return None
    column = pd.Series(np.array(ticks, dtype=f"{kind}[{unit}]"))
    if None in zones:
        return column
    return column.dt.tz_localize("UTC").dt.tz_convert(given[0].tz if len(zones) == 1 else "UTC")


def _column(values: list[Any]) -> Any:
    given = [value for value in values if value is not None]
    kinds, column = set(map(type, given)), None
    if kinds == {bool}:
        column = pd.array(values, dtype="boolean")
    elif kinds == {str}:
        column = pd.array(values, dtype="string")
    elif kinds == {int} and all(-(2**63) <= value < 2**63 for value in given):
        column = pd.arrays.IntegerArray(
            np.array([value or 0 for value in values], dtype="int64"), np.array([v is None for v in values])
        )
    elif kinds in ({float}, {float, int}):
        # Float64 takes NaN for a missing value, and has gaps between whole numbers past 2**53.
        if all(abs(value) <= 2**53 if type(value) is int else not math.isnan(value) for value in given):
            column = pd.array(values, dtype="Float64")
    elif kinds in ({pd.Timestamp}, {pd.Timedelta}):
        column = _times(values, given, "datetime64" if pd.Timestamp in kinds else "timedelta64")
    return pd.Series(values, dtype=object) if column is None else pd.Series(column)


def as_dataframe(table: Solutions, name_of: Callable[[Any], str]) -> "pd.DataFrame":
    """`name_of` gives the text for an IRI or a blank node."""
    columns = {
        name: _column([_value(row[place], name_of) for row in table.rows])
        for place, name in enumerate(table.variables)
    }
    return pd.DataFrame(columns, index=pd.RangeIndex(len(table.rows)))
