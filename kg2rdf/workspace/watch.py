"""Waits for a vault to change."""

import os
import threading
from collections.abc import Iterator

from kg2rdf.base.settings import Settings


def changes(settings: Settings, stop: threading.Event | None = None) -> Iterator[None]:
    """Yields once at the start, and again whenever something may have changed, until `stop` is set.

    It also yields every few seconds of quiet, which covers what the system does not report: an
    ontology outside the vault, a symlinked folder, a network drive.
    """
    import watchfiles

    root = str(settings.root)

    def matters(_: object, path: str) -> bool:
        parts = os.path.relpath(path, root).split(os.sep)
        return not any(part.startswith(".") or part == "node_modules" for part in parts[:-1])

    def watch(poll: bool) -> Iterator[object]:
        return watchfiles.watch(
            root,
            watch_filter=matters,
            debounce=300,
            step=10,
            stop_event=stop,
            rust_timeout=1500,
            yield_on_timeout=True,
            force_polling=poll or None,
            ignore_permission_denied=True,
        )

    yield
    try:
        for _ in watch(poll=False):
            yield
    except OSError:  # the system's limit on watches
        for _ in watch(poll=True):
            yield
