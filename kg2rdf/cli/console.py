"""What the command line writes to a terminal or a pipe."""

import json
import os
import re
import shlex
import sys
import time
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NoReturn, TextIO, TypeVar

import typer

T = TypeVar("T")
_STYLES = {"bold": "1", "dim": "2", "red": "1;31", "green": "32", "yellow": "1;33", "cyan": "36"}
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
# Stands for ESC between `paint` and `say`. No note can guess it, so no note can colour or hide output.
_ESCAPE = f"\ue000{os.urandom(8).hex()}"


def _is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def safe(text: str) -> str:
    """Users' text with nothing left in it that a terminal would act on."""
    return _CONTROL.sub("\ufffd", text)


def paint(text: str, style: str) -> str:
    """`text` for `say` to show in colour, when stdout is a terminal and NO_COLOR is not set."""
    if os.environ.get("NO_COLOR") or not _is_terminal(sys.stdout):
        return safe(text)
    return f"{_ESCAPE}[{_STYLES[style]}m{safe(text)}{_ESCAPE}[0m"


class _Progress:
    """One line on stderr, shown once work has gone on for half a second."""

    def __init__(self) -> None:
        self.due = time.monotonic() + 0.5
        self.shown = False

    def __call__(self, what: str, done: int, total: int) -> None:
        if time.monotonic() < self.due or not _is_terminal(sys.stderr):
            return
        sys.stderr.write(f"\r\x1b[K{what}" + (f" {done:,}/{total:,}" if total else "…"))
        sys.stderr.flush()
        self.shown = True

    def clear(self) -> None:
        if self.shown:
            sys.stderr.write("\r\x1b[K")
            sys.stderr.flush()
            self.shown = False


progress = _Progress()


def say(text: str = "") -> None:
    """A line for people. Colour from `paint` passes; other control characters do not."""
    progress.clear()
    print(safe(text).replace(_ESCAPE, "\x1b"))


def heading(text: str, before: str = "\n") -> None:
    say(before + paint(text, "bold"))


def advise(text: str, indent: str = "") -> None:
    """The next thing to do."""
    say(indent + paint(text, "cyan"))


def shell_command(*words: str) -> str:
    """For pasting into a shell."""
    return shlex.join(("kg2rdf", *words))


def join_at_most(names: Iterable[str], most: int = 5, between: str = "; ") -> str:
    every = list(names)
    return between.join(every[:most]) + (f" and {len(every) - most:,} more" if len(every) > most else "")


def first_few(items: Sequence[T], most: int, indent: str = "  ") -> Iterable[T]:
    """The first few, and once they are shown, a line for the rest."""
    yield from items[:most]
    if len(items) > most:
        say(indent + paint(f"and {len(items) - most:,} more, which --json lists", "dim"))


def warn(text: str) -> None:
    progress.clear()
    print(safe(text), file=sys.stderr)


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
    return "" if value is None else " ".join(safe(str(value)).split())


def table(header: Sequence[str], rows: Sequence[Sequence[object]], indent: str = "") -> None:
    """Aligned columns, numbers to the right. An empty header prints none."""
    cells = [list(map(_cell, row)) for row in rows]
    lines = [list(header), *cells] if header else cells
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
