"""Measures the tables in a block's text."""

import re

from kg2rdf.core.notes.mask import BLANK, mask

_RULE = re.compile(r"[ \t>]*+\|?(?:[ \t]*+:?-++:?[ \t]*+\|)++(?:[ \t]*+:?-++:?)?[ \t]*+|[ \t>]*+\|[ \t:-]++")
_TABULAR = re.compile(r"\\begin\{(tabular[x*]?|longtable)\}(.*?)\\end\{\1\}", re.DOTALL)


def largest_table(text: str) -> int:
    """The rows of the longest Markdown or LaTeX table, its heading apart."""
    sizes = [0]
    if "|" in text:
        in_table = False
        for line in mask(text).split("\n"):
            if in_table and "|" in line and line.strip(BLANK + " "):
                sizes[-1] += 1
            elif in_table := "-" in line and bool(_RULE.fullmatch(line)):
                sizes.append(0)
    for table in _TABULAR.finditer(text):
        rows = re.sub(r"\\(?:hline|toprule|midrule|bottomrule)", "", table[2]).split("\\\\")
        sizes.append(sum(1 for row in rows if row.strip()) - 1)
    return max(sizes)
