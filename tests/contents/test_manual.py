"""Each query on the pages about contents gives the rows that the page shows."""

import os
import re
import shlex

import pytest

from tests.support import REPO, copy_vault, kg2rdf

SHOWN = [
    found
    for page in ("questions", "contents")
    for found in re.findall(
        r"```console\n\$ kg2rdf ((?:'[^']*'|.)*)\n((?:.*\n)*?)```",
        (REPO / f"docs/{page}.md").read_text(encoding="utf-8"),
    )
]


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    root = copy_vault(REPO / "examples/studio", tmp_path_factory.mktemp("manual") / "studio")
    for number, path in enumerate(sorted(root.rglob("*.md"))):
        os.utime(path, (1e9 + number, 1e9 + number))
    return root


def test_there_are_a_dozen_questions_and_the_opening_example():
    assert len(SHOWN) == 13


@pytest.mark.parametrize(("command", "shown"), SHOWN, ids=range(len(SHOWN)))
def test_a_query_prints_what_the_page_shows(studio, engine, command, shown):
    done = kg2rdf(*shlex.split(command), "--engine", engine, cwd=studio)
    assert done.stdout == shown and shown.count("\n") > 1
    assert re.fullmatch(r"\d+ rows?\n", done.stderr)
