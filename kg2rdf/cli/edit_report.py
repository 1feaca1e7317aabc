"""What the editing commands print, and how they exit."""

from typing import TYPE_CHECKING, NoReturn

import typer

from kg2rdf.base.paths import is_note
from kg2rdf.base.text import count
from kg2rdf.cli import console

if TYPE_CHECKING:
    from kg2rdf.editing.result import EditResult

_MOST_LISTED = 50


def _noun(paths: list[str]) -> str:
    return "note" if all(map(is_note, paths)) else "file"


def _lines(result: "EditResult", listed: int | None) -> list[str]:
    from kg2rdf.cli.findings_text import summary

    changed, moved = ("Would change", "Would move") if result.dry_run else ("Changed", "Moved")
    paths = result.changed
    lines = [f"{moved} {result.moved[0]} to {result.moved[1]}"] if result.moved else []
    lines += [f"{changed} {path}" for path in paths[:listed]]
    if len(paths) > 1 or (paths and listed == 0):
        more = f", {len(paths) - listed:,} of them not listed" if listed and len(paths) > listed else ""
        lines.append(f"{changed} {count(len(paths), _noun(paths))}{more}.")
    if result.skipped:
        lines.append(f"Skipped {count(len(result.skipped), _noun([one.path for one in result.skipped]))}.")
    elif not lines:
        lines.append("Nothing to change.")
    if result.before is not None:
        lines.append(f"Before: {summary(result.before)}")
    if result.after is not None:
        lines.append(f"After:  {summary(result.after)}")
    return lines


def report(result: "EditResult", as_json: bool, diff: bool, failed: bool | None = None) -> NoReturn:
    """Exit 1 if `failed`, which by default is whether a note needed an edit and did not get it."""
    for skipped in result.skipped:
        place = skipped.path + (f":{skipped.line}" if skipped.line else "")
        console.complain(f"{place}: skipped. {skipped.reason}")
    for notice in result.notices:
        console.complain(notice)
    if as_json:
        console.emit_json(result.to_json())
    elif diff:  # alone on stdout, so that it can be piped to patch
        console.show_patch(result.diff)
        for line in _lines(result, 0):
            console.warn(line)
    else:
        for line in _lines(result, None if result.dry_run else _MOST_LISTED):
            console.say(line)
    if failed is None:
        failed = not all(skipped.unreadable for skipped in result.skipped)
    raise typer.Exit(int(failed))
