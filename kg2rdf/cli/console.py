"""What the command line writes to a terminal or a pipe."""

import json
import os
import re
import stat
import sys
import time
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NoReturn, TextIO, TypeVar

import typer

from kg2rdf.base.escaping import shell_command as shell_command
from kg2rdf.base.escaping import visible, without_commands

T = TypeVar("T")
_STYLES = {"bold": "1", "dim": "2", "red": "1;31", "green": "32", "yellow": "1;33", "cyan": "36"}
# Stands for ESC between `paint` and `say`. No note can guess it, so no note can colour or hide output.
_ESCAPE = f"\ue000{os.urandom(8).hex()}"


def _is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def safe(text: str) -> str:
    """Users' text as one line, with nothing left in it that a terminal or a CI runner would act on."""
    return without_commands(visible(text))


def in_colour() -> bool:
    return not os.environ.get("NO_COLOR") and _is_terminal(sys.stdout)


def paint(text: str, style: str) -> str:
    """`text` for `say` to show in colour, when stdout is a terminal and NO_COLOR is not set."""
    return _coloured(safe(text), style) if in_colour() else visible(text)


def _coloured(text: str, style: str) -> str:
    return f"{_ESCAPE}[{_STYLES[style]}m{text}{_ESCAPE}[0m"


class _Progress:
    """One line on stderr, shown once work has gone on for half a second."""

    def __init__(self) -> None:
        self.due = time.monotonic() + 0.5
        self.shown = False

    def __call__(self, what: str, done: int, total: int) -> None:
        if time.monotonic() < self.due or not _is_terminal(sys.stderr):
            return
        sys.stderr.write(f"\r\x1b[K{visible(what)}" + (f" {done:,}/{total:,}" if total else "…"))
        sys.stderr.flush()
        self.shown = True

    def clear(self) -> None:
        if self.shown:
            sys.stderr.write("\r\x1b[K")
            sys.stderr.flush()
            self.shown = False


progress = _Progress()


def _write(lines: str, stream: TextIO) -> None:
    progress.clear()
    stream.write(without_commands(lines).replace(_ESCAPE, "\x1b") + "\n")


def _within_spacing(text: str, change: Callable[[str], str]) -> str:
    """Newlines at the very start and end are the caller's spacing, and stay."""
    line = text.strip("\n")
    return text.replace(line, change(line), 1) if line else text


def say(text: str = "") -> None:
    """One line for people. Colour from `paint` passes; any other control character is made visible."""
    _write(_within_spacing(text, visible), sys.stdout)


def say_visible(lines: str) -> None:
    """Any number of lines in one write. Each has been through `visible`."""
    _write(lines, sys.stdout)


def warn(text: str) -> None:
    """As `say`, to stderr."""
    _write(_within_spacing(text, visible), sys.stderr)


def heading(text: str, before: str = "\n") -> None:
    say(before + _within_spacing(text, lambda line: paint(line, "bold")))


def advise(text: str, indent: str = "") -> None:
    """The next thing to do."""
    say(_within_spacing(text, lambda line: indent + paint(line, "cyan")))


def _lines(text: str) -> list[str]:
    lines = text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []
    return [visible(line, keep_tabs=True) for line in lines]


def say_lines(text: str) -> None:
    """Text whose lines and tabs are its own, such as help or a file's source."""
    for line in _lines(text):
        _write(line, sys.stdout)


def message_lines(message: str) -> list[str]:
    """An error or a notice goes on in indented lines. Any other newline in it came with a user's text."""
    return [visible(line) for line in re.split(r"\r?\n(?=  )", message)]


def complain(message: object) -> None:
    """An error or a notice from the library."""
    _write("\n".join(message_lines(f"kg2rdf: {message}")), sys.stderr)


def _is_file(stream: TextIO) -> bool:
    try:
        return stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
    except OSError:
        return False


def document(text: str) -> None:
    """What people read and programs take too: a diff, a query, a draft.

    A file gets it exactly. So does a pipe, unless it could do harm there: the pipe may be a CI log.
    """
    if sys.stdout.isatty():
        say_lines(text)
    elif _is_file(sys.stdout) or not (re.search("[\x1b\x9b]", text) or without_commands(text) != text):
        emit(text)
    else:
        # As comments, or `patch` would apply a part of it, or write the escapes into a note.
        emit(without_commands("".join(f"# {line}\n" for line in _lines(text))))
        complain(
            "This text holds what a terminal or a CI runner would obey, so it is shown as comments, with escapes. "
            "For the exact text, redirect it to a file."
        )


def show_patch(diff: str) -> None:
    """A unified diff, as a `document`, and in colour at a terminal."""
    if os.environ.get("NO_COLOR") or not _is_terminal(sys.stdout):
        document(diff)
        return
    for line in _lines(diff):
        style = {"+": "green", "-": "red", "@": "cyan"}.get(line[:1])
        _write(_coloured(line, style) if style else line, sys.stdout)


def join_at_most(names: Iterable[str], most: int = 5, between: str = "; ") -> str:
    every = list(names)
    return between.join(every[:most]) + (f" and {len(every) - most:,} more" if len(every) > most else "")


def first_few(items: Sequence[T], most: int, indent: str = "  ") -> Iterable[T]:
    """The first few, and once they are shown, a line for the rest."""
    yield from items[:most]
    if len(items) > most:
        say(indent + paint(f"and {len(items) - most:,} more, which --json lists", "dim"))


def emit(data: str | bytes) -> None:
    """Output for programs: UTF-8, whatever the console's encoding."""
    progress.clear()
    sys.stdout.flush()
    view = memoryview(data.encode("utf-8", "replace") if isinstance(data, str) else data)
    while view:
        view = view[sys.stdout.buffer.write(view) :]
    sys.stdout.buffer.flush()


def emit_json(value: Any) -> None:
    emit(json.dumps(value, indent=2, ensure_ascii=False) + "\n")


def _width(text: str) -> int:
    if _ESCAPE in text:
        text = re.sub(rf"{_ESCAPE}\[[0-9;]*m", "", text)
    if text.isascii():
        return len(text)
    return sum(
        0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text
    )


def _cell(value: object) -> str:
    """A value as a note or a query would write it, and not as Python does."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and 1e-18 <= abs(value) < 1e19:
        from decimal import Decimal

        return f"{Decimal(repr(value)):f}"
    if isinstance(value, float):
        return repr(value).replace("inf", "INF").replace("nan", "NaN")
    return "" if value is None else safe(" ".join(str(value).split()))


def table(header: Sequence[str], rows: Sequence[Sequence[object]], indent: str = "") -> None:
    """Aligned columns, numbers to the right. An empty header prints none."""
    cells = [list(map(_cell, row)) for row in rows]
    lines = [list(map(safe, header)), *cells] if header else cells
    widths = [min(90, max(map(_width, column))) for column in zip(*lines, strict=True)]
    numeric = [all(type(row[i]) in (int, float, type(None)) for row in rows) for i in range(len(widths))]
    for number, line in enumerate(lines):
        pads = [" " * (width - _width(cell)) for cell, width in zip(line, widths, strict=True)]
        parts = zip(line, pads, numeric, strict=True)
        text = indent + "  ".join(pad + cell if right else cell + pad for cell, pad, right in parts).rstrip()
        say(paint(text, "bold") if header and number == 0 else text)


def print_result(result: Any, as_json: bool, show: Callable[[Any], object]) -> None:
    """As JSON, or for people with `show`."""
    if as_json:
        emit_json(result.to_json())
    else:
        show(result)


def finish(result: Any, as_json: bool, show: Callable[[Any], object], failed: object = False) -> NoReturn:
    """End a command: print its result, and exit 1 if it `failed`."""
    print_result(result, as_json, show)
    raise typer.Exit(int(bool(failed)))
