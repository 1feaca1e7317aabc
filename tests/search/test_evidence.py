"""The search that explains itself, against the plain one."""

import random

import pytest

from kg2rdf import Vault
from kg2rdf.search import search
from kg2rdf.search.evidence import explained
from kg2rdf.search.words import prepared, spans
from tests.support import EXAMPLE


@pytest.mark.parametrize(
    ("words", "kind"), [("first program", ""), ("looms", ""), ("engine London", "person"), ("", "person")]
)
def test_it_has_the_results_of_search_in_their_order_and_their_words_on_their_lines(words, kind):
    vault = Vault(EXAMPLE, cache=False)
    plain = search(vault, words, type=kind or None, limit=1000, notes_only=True)
    found = explained(vault, words, kind, 1000, False, lambda path: True)
    assert [result.hit for result in found.results] == list(plain)
    assert found.total == len(plain) > 0
    for result in found.results if words else ():
        assert result.held or result.via
        if result.line:
            line = (EXAMPLE / result.hit.path).read_text(encoding="utf-8").split("\n")[result.line - 1]
            assert result.spellings[0] in line


def test_spans_are_in_order_and_cover_each_word_that_the_index_holds():
    chance = random.Random(3)
    parts = ["Loom", "looms", "Café", "ﬁn", "İz", "東京都", "😀", "Straße", " ", " ", "-", "，", "\n", "é"]
    for _ in range(500):
        text = "".join(chance.choices(parts, k=8)) + " end"
        word = chance.choice(prepared(text).split())
        found = spans(text, {word})
        ends = [at for span in found for at in span]
        assert found and ends == sorted(ends), (text, word)
        assert all(word in prepared(text[start:end]).split() for start, end in found), (text, word)
