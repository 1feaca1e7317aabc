"""Progress and notices. The library is silent until a front end asks to hear them."""

import contextlib
from collections.abc import Callable, Iterator

_on_progress: Callable[[str, int, int], None] | None = None
_on_notice: Callable[[str], None] | None = None
_overhearing: list[list[str]] = []
notices_given = 0


def listen(
    on_progress: Callable[[str, int, int], None] | None, on_notice: Callable[[str], None] | None
) -> None:
    global _on_progress, _on_notice
    _on_progress, _on_notice = on_progress, on_notice


def step(what: str, done: int = 0, total: int = 0) -> None:
    """Say what long work is going on. `total` is 0 when it is not known."""
    if _on_progress:
        _on_progress(what, done, total)


def notice(message: str) -> None:
    """Say something that the user should know but that stops nothing."""
    global notices_given
    notices_given += 1
    for heard in _overhearing:
        heard.append(message)
    if _on_notice:
        _on_notice(message)
    else:
        import logging

        logging.getLogger("kg2rdf").warning(message)


@contextlib.contextmanager
def overheard() -> Iterator[list[str]]:
    """Gives the notices of a block, for a front end that shows them beside its result. Not for threads."""
    _overhearing.append(heard := list[str]())
    try:
        yield heard
    finally:
        _overhearing.pop()
