"""Notes that repeat one thing, and the time that reading and mapping them takes at each size.

python -m tests.reading.runs 250000 1000000
"""

import sys
import time

from kg2rdf.base.terms import DEFAULT_BASE
from kg2rdf.core.mapping.facts import NoteFacts
from kg2rdf.core.mapping.iris import Iris
from kg2rdf.core.mapping.notes import map_note
from kg2rdf.core.mapping.schema import Schema
from kg2rdf.core.notes.names import Names
from kg2rdf.core.notes.note import parse_note

BODY = [
    *(
        "[[",
        "[",
        "[[a",
        "[[a]",
        "[[a]] ",
        "[a](",
        "[a](<",
        '[a](b "',
        "[a](b(",
        "[a\n",
        "[![a](b)",
        "![",
        "](",
    ),
    *(
        "$",
        "$a ",
        "$5 ",
        "a $$\n\n",
        "\\",
        "<!--",
        "<!-- kg2rdf:begin -->",
        "<code>",
        "<code ",
        "<a b='#",
        "<a b ",
    ),
    *(
        "`",
        "` ``",
        "`a` ",
        "```\n",
        "*a `",
        "> ",
        "\t",
        " ",
        "- ",
        "1",
        "\n",
        "|`",
        "[^a]: `\n",
        "_a ",
        "[`a` ",
    ),
    *("#", "#a ", "#é", "# a\n", "a\n=\n", " ^a", "::", "(a:: ", "[a:: b]", "a:: b\n", "%% ", "a:: [[b]], "),
]
HEADS = [
    *(("k: ", piece, "") for piece in ("a ", "a:", "[", "'", ": ", "-  ")),
    *(('k: "', piece, '"') for piece in ("[[", "`a` ", "\\ud83d\\ude00", "\x85")),
    *(("k: [", piece, "]") for piece in ("[[a]], ", "1, ", "&a b, ")),
    *(("", piece, "") for piece in ("k: v\n", "\t\n", " ", "# a\n")),
    ('part_of: "[[a]]', " ", 'b"'),
    ("k: [[", "1, ", "a]]"),
    ("k: [[", " ", "a]]"),
    ("relationships:\n", "- {type: a, target: '[[b]]'}\n", ""),
    ("tags: ", "a, ", ""),
]
RUNS = [
    *(("# `a` #b ^c $ ::", piece, "") for piece in BODY),
    *(("\n", piece, "`a`") for piece in ("> ", "- ", "\t", "> a\n", "|a|\n|-|\n")),
    *((f"---\n{start}", piece, f"{end}\n---\n") for start, piece, end in HEADS),
]


def seconds(start, piece, end, size):
    data = (start + piece * (size // len(piece.encode())) + end).encode()
    began = time.process_time()
    note = parse_note("a.md", data)
    facts = NoteFacts(note, Schema({}, {"part_of": "part_of"}, frozenset()))
    map_note(facts, Iris(DEFAULT_BASE, Names({"a.md": note.identity()})))
    return time.process_time() - began


if __name__ == "__main__":
    sizes = list(map(int, sys.argv[1:]))
    totals = [0.0] * len(sizes)
    for run in RUNS:
        print(f"{run!a:70}", end="", flush=True)
        times = [seconds(*run, size) for size in sizes]
        totals = [total + taken for total, taken in zip(totals, times, strict=True)]
        print(*(f"{taken:7.2f}" for taken in times))
    print(f"{f'all {len(RUNS)}':70}" + " ".join(f"{total:7.2f}" for total in totals))
