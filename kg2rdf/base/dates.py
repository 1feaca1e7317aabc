"""The days, moments and lengths of time that a piece of text can mean, in XML Schema's canonical forms."""

import datetime
import re
from decimal import Decimal

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_MONTH_NUMBERS = {name[:n]: number for number, name in enumerate(_MONTHS, 1) for n in (3, 4, 9)}
_WEEKDAY = r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\.?,? )?"
_DAY = r"(?P<day>[0-9]{1,2})(?:st|nd|rd|th|\.)?"
_NAME = r"(?P<month>[a-z]{3,9})\.?"
_YEAR = r"(?P<year>[0-9]{4})"
_SPELLINGS = (
    rf"{_YEAR}(?P<mark>[-/.]) ?(?P<month>[0-9]{{1,2}}|[a-z]{{3,9}})(?P=mark) ?{_DAY}",
    rf"{_YEAR}(?P<month>[0-9]{{2}})(?P<day>[0-9]{{2}})",
    rf"{_YEAR}[年년] ?(?P<month>[0-9]{{1,2}})[月월] ?{_DAY}[日일]",
    rf"{_WEEKDAY}{_DAY}[ -](?:of )?{_NAME},?[ -]{_YEAR}",
    rf"{_WEEKDAY}{_NAME} {_DAY},? {_YEAR}",
)
_YEAR_LAST = r"([0-9]{1,2})([-/.]) ?([0-9]{1,2})\2 ?([0-9]{4})"
_EITHER = "(0?[1-9]|1[0-2])"
_CLOCK = "([ T,]+([01]?[0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9])?( ?[AaPp][Mm])?)?"
_MONTH_ONLY = (
    rf"{_NAME},? {_YEAR}",
    rf"(?P<month>[0-9]{{1,2}})[-/.]{_YEAR}",
    rf"{_YEAR}[-/](?P<month>[0-9]{{1,2}})",
)
_TIMESTAMP = (
    r"(?i)(?P<date>.{8,40}?)(?:T|,? ++)(?P<hour>[0-9]{1,2})"
    r"(?::(?P<minute>[0-9]{2})(?::(?P<second>[0-9]{2})(?:[.,](?P<fraction>[0-9]{1,18}))?)?|(?<=T[0-9]{2}))"
    r" *+(?P<half>[AP]M)? *+(?P<utc>Z|UTC|GMT)?"
    r"(?:(?P<sign>[-+−])(?P<ahead>[0-9]{1,2}?)(?::?(?P<minutes>[0-5][0-9]))?)?"
)
_AMOUNT = r"([0-9]{1,9}(?:[.][0-9]{1,6})?)"
_ISO_DURATION = "P(?=.){}(?:T(?=.){})?".format(
    *("".join(f"(?:{_AMOUNT}{unit})?" for unit in units) for units in ("YMWD", "HMS"))
)
_UNITS = (
    "y|yrs?|years?",
    "mo|months?",
    "w|wks?|weeks?",
    "d|days?",
    "h|hrs?|hours?",
    "m|mins?|minutes?",
    "s|secs?|seconds?",
)
_SPOKEN_DURATION = "(?i)(?=.)" + "".join(
    f"(?:{_AMOUNT} *(?:{unit})(?![a-z]),? *(?:and )?)?" for unit in _UNITS
)


def _day(year: str, month: str, day: str) -> str | None:
    try:
        number = int(month) if month.isdigit() else _MONTH_NUMBERS.get(month, 0)
        return datetime.date(int(year), number, int(day)).isoformat()
    except ValueError:
        return None


def _by_format(text: str, format: str) -> datetime.datetime | None:
    try:
        return datetime.datetime.strptime(text, format) if format else None
    except ValueError:
        return None


def days(text: str, format: str = "") -> tuple[str, ...]:
    """Each day that the text can mean, in order. `01.06.1950` has two, unless `format` settles it."""
    if read := _by_format(text, format):
        return (read.date().isoformat(),)
    text = " ".join(text.lower().split())
    for spelling in _SPELLINGS:
        if found := re.fullmatch(spelling, text):
            return tuple(filter(None, [_day(*found.group("year", "month", "day"))]))
    if found := re.fullmatch(_YEAR_LAST, text):
        first, _, second, year = found.groups()
        read_as = {("%m", "%d"): _day(year, first, second), ("%d", "%m"): _day(year, second, first)}
        order = () if format[:2] in ("%Y", "%y") else tuple(re.findall("%[dm]", format))
        return tuple(sorted(set(filter(None, [read_as[order]] if order in read_as else read_as.values()))))
    return ()


def ambiguous_pattern(with_time: bool) -> str:
    """Of a date that starts with a day and a month in either order. The shapes use it too."""
    spellings = "|".join(f"{_EITHER}[{mark}] ?{_EITHER}[{mark}]" for mark in "-/.")
    return f"^({spellings}) ?[0-9]{{4}}{_CLOCK if with_time else ''}$"


def is_ambiguous(text: str, with_time: bool) -> bool:
    return bool(re.fullmatch(ambiguous_pattern(with_time), text))


def readings(text: str) -> tuple[str, ...]:
    """The days that an ambiguous date can mean, with or without a time after it."""
    found = re.match(_YEAR_LAST, text)
    return days(found[0]) if found else ()


def month(text: str) -> str | None:
    """`June 1950` and `06/1950` are 1950-06."""
    for spelling in _MONTH_ONLY:
        if found := re.fullmatch(spelling, text.strip().lower()):
            return (day := _day(found["year"], found["month"], "1")) and day[:7]
    return None


def timestamp(text: str, format: str = "") -> str | None:
    if read := _by_format(text, format):
        text = read.isoformat()
    found = re.fullmatch(_TIMESTAMP, text)
    if not found or len(day := days(found["date"], format)) != 1:
        return None
    parts = ("hour", "minute", "second", "ahead", "minutes")
    hour, minute, second, ahead, minutes = (int(found[part] or 0) for part in parts)
    if half := found["half"]:
        hour = hour % 12 + 12 * (half.upper() == "PM") if 0 < hour <= 12 else 24
    if hour > 23 or minute > 59 or second > 59 or (ahead, minutes) > (14, 0):
        return None
    fraction = f".{found['fraction'] or ''}".rstrip("0").rstrip(".")
    zone = "Z" if found["utc"] or found["sign"] else ""
    if ahead or minutes:
        zone = f"{'+' if found['sign'] == '+' else '-'}{ahead:02}:{minutes:02}"
    return f"{day[0]}T{hour:02}:{minute:02}:{second:02}{fraction}{zone}"


def duration(text: str) -> str | None:
    """Of ISO 8601's `PT1H30M`, Dataview's `1 hour, 30 min`, or `1:30:00`. `1:30` could be either of two."""
    if found := re.fullmatch(r"([0-9]{1,4}):([0-5][0-9]):([0-5][0-9])", text):
        text = "PT{}H{}M{}S".format(*found.groups())
    if not (found := re.fullmatch(_ISO_DURATION, text) or re.fullmatch(_SPOKEN_DURATION, text)):
        return None
    years, months, weeks, whole_days, hours, minutes, seconds = (Decimal(n or 0) for n in found.groups())
    if (months := years * 12 + months) % 1:
        return None
    minutes, seconds = divmod(((weeks * 7 + whole_days) * 24 + hours) * 3600 + minutes * 60 + seconds, 60)
    hours, minutes = divmod(minutes, 60)

    def spell(amounts: tuple[Decimal, ...], units: str) -> str:
        return "".join(f"{n.normalize():f}{unit}" for n, unit in zip(amounts, units, strict=True) if n)

    date, time = (
        spell((*divmod(months, 12), hours // 24), "YMD"),
        spell((hours % 24, minutes, seconds), "HMS"),
    )
    return f"P{date}{'T' * bool(time)}{time}" if date or time else "PT0S"
