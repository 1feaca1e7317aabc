"""Which codes a run reports: `select` and `ignore`, from the caller and from kg2rdf.toml."""

import re
from collections.abc import Collection, Iterable, Sequence

from kg2rdf.base.errors import Kg2rdfError, did_you_mean
from kg2rdf.base.settings import Settings

# Codes that an ontology may give no shape to, and that can be selected or ignored all the same.
_ALWAYS_KNOWN = tuple(
    f"KG{n:03}"
    for n in (
        1,
        2,
        107,
        108,
        110,
        120,
        121,
        122,
        123,
        321,
        *range(510, 515),
        524,
        525,
        *range(600, 608),
        700,
        900,
    )
)


def _split(choices: Sequence[str]) -> tuple[str, ...]:
    text = choices if isinstance(choices, str) else ",".join(choices)
    return tuple(filter(None, re.split(r"[,\s]+", text.upper())))


class CodeSelection:
    """A choice is a code or its start: `KG3` is every code from KG300 to KG399.

    The caller's `select` replaces the configured one, and its `ignore` adds to the configured one.
    """

    def __init__(self, settings: Settings, select: Sequence[str] = (), ignore: Sequence[str] = ()):
        self._config = settings.config
        self._configured = dict.fromkeys(_split(settings.ignore), "ignore")
        self._configured |= dict.fromkeys(() if select else _split(settings.select), "select")
        self.selected = _split(select or settings.select)
        self.ignored = _split(settings.ignore) + _split(ignore)

    def keeps(self, code: str) -> bool:
        return code.upper().startswith(self.selected or "") and not code.upper().startswith(self.ignored)

    def unknown(self, codes: Iterable[str]) -> list[str]:
        """The choices that fit none of these codes."""
        known = [code.upper() for code in (*_ALWAYS_KNOWN, *codes)]
        return [c for c in self.selected + self.ignored if not any(code.startswith(c) for code in known)]

    def skipped(self, codes: Collection[str]) -> set[str]:
        """Those of `codes` that are not reported. A choice that fits none of them is an error."""
        known = {*_ALWAYS_KNOWN, *codes}
        for choice in self.unknown(codes):
            hint = did_you_mean(choice, known) or " Give one such as KG330, or its start, such as KG3."
            message = f'No finding has the code "{choice}".{hint}'
            key = self._configured.get(choice)
            raise self._config.error(message, key) if key else Kg2rdfError(message)
        return {code for code in known if not self.keeps(code)}
