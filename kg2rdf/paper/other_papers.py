"""Tells a reference to another paper, `paper:label` or a URL, from a mistyped label of this one."""

import difflib
import re
from collections.abc import Iterable

from kg2rdf.paper.model import KINDS

URL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*://[^\s<>]+")
_QUALIFIED = re.compile(r"([\w.-]+):([^\s:]\S*)").fullmatch
_FOLIO_PREFIXES = "def thm lem prop cor alg conj ex rem prf sim eq fig tbl sec chap app bib"
_LATEX_PREFIXES = "defn eqn tab ch subsec claim fact sublemma notation"


class OtherPapers:
    def __init__(self, labels: Iterable[str]):
        """`labels` are this paper's own. What they start with is no paper's name."""
        self._prefixes = {*KINDS, *_FOLIO_PREFIXES.split(), *_LATEX_PREFIXES.split()}
        self._prefixes_of: dict[str, list[str]] = {}
        for prefix, colon, name in (label.partition(":") for label in labels):
            if colon:
                self._prefixes.add(prefix.lower())
                self._prefixes_of.setdefault(name, []).append(prefix.lower())

    def __contains__(self, label: str) -> bool:
        if URL.fullmatch(label):
            return True
        if not (parts := _QUALIFIED(label)) or (prefix := parts[1].lower()) in self._prefixes:
            return False
        # Next to def:group, dfe:group is a slip.
        return not difflib.get_close_matches(prefix, self._prefixes_of.get(parts[2], ()), 1)
