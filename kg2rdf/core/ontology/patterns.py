"""Whether a field's `pattern` means the same to every SHACL engine."""

import re
import warnings

import pyoxigraph as ox


def pattern_fault(pattern: str) -> str | None:
    """What is wrong with it, and what to write instead."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")  # Python warns of `[[:digit:]]` and `[a&&b]`, which Oxigraph reads
            re.compile(pattern)
    except re.error as error:
        glob = ' For "any text", write .* and not *' if "nothing to repeat" in error.msg else ""
        return f"{error.msg} at character {(error.pos or 0) + 1}.{glob or ' Put a backslash before a plain ( or ['}"
    except (FutureWarning, OverflowError, RecursionError):
        return "engines read it differently. Spell a class out, as in [0-9], and escape a plain [ in one"
    ask = f'ASK {{ BIND (REGEX("", {ox.Literal(pattern)}) AS ?found) FILTER BOUND(?found) }}'
    if not ox.Store().query(ask):
        return "SHACL has no look-around, back-references or \\Z, and a plain { needs a backslash. Rewrite it"
    return None
