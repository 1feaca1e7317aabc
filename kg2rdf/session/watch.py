"""Waits for a vault to change."""

import os
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from kg2rdf.base.obsidian import SETTINGS_FILES
from kg2rdf.base.paths import is_left_out
from kg2rdf.base.settings import Settings

_SECONDS_BETWEEN_SCANS = 1.0
_MOST_SECONDS_UNSCANNED = 30.0
_REST_PER_SCAN = 20
"""After a scan, this many times as long passes before the next, so that a large vault is seldom busy with one."""


def changes(settings: Settings, stop: threading.Event | None = None) -> Iterator[list[str] | None]:
    """Yields the paths that have changed, for `Session.refresh`, until `stop` is set.

    At the start, and in a pause every few seconds, it yields None, which stands for any path. That covers what
    the system does not report: an ontology outside the vault, a symlink, a network drive.
    """
    import watchfiles

    root = str(settings.root)

    def from_root(path: str) -> str:
        return Path(os.path.relpath(path, root)).as_posix()

    def watch(poll: bool) -> Iterator[list[str] | None]:
        events = watchfiles.watch(
            root,
            watch_filter=lambda _, path: (name := from_root(path)) in SETTINGS_FILES or not is_left_out(name),
            debounce=300,
            step=10,
            stop_event=stop,
            rust_timeout=1500,
            yield_on_timeout=True,
            force_polling=poll or None,
            ignore_permission_denied=True,
        )
        due = -float("inf")  # what changed before the watching began was not reported
        for changed in events:
            if changed:
                yield [from_root(path) for _, path in changed]
            delay = _MOST_SECONDS_UNSCANNED if changed else 0  # a scan waits for a pause in the edits
            if (began := time.monotonic()) >= due + delay:
                yield None
                rest = min((time.monotonic() - began) * _REST_PER_SCAN, _MOST_SECONDS_UNSCANNED)
                due = time.monotonic() + max(rest, _SECONDS_BETWEEN_SCANS)

    yield None
    try:
        yield from watch(poll=False)
    except OSError:  # the system's limit on watches
        yield from watch(poll=True)
