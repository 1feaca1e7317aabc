"""Attachments, canvases and bases in the graph, and the named queries."""

import json
import os
import time

import pytest

from kg2rdf import Vault, analysis
from tests.reasoning.support import rows


def canvas(*cards, arrows=()):
    nodes = [
        {"id": str(n), "type": next(iter(card)).replace("url", "link"), **card}
        for n, card in enumerate(cards)
    ]
    edges = [{"id": f"e{n}", **arrow} for n, arrow in enumerate(arrows)]
    return json.dumps({"nodes": nodes, "edges": edges})


def test_each_link_reaches_its_own_file_however_it_is_spelt(make_vault, engine):
    links = {"a.md": "![[K.svg]] ![](pics/k.svg)", "x/b.md": "![](i.png) [[../pics/k.svg]] [[gone.png]]"}
    files = dict.fromkeys(["pics/k.svg", "x/i.png", "y/i.png", "on canvas.PDF", "Makefile", ".DS_Store"], "")
    more = {"c.canvas": canvas({"file": "on canvas.PDF"}), "kg2rdf.toml": ""}
    vault = Vault(make_vault(links | files | more), engine=engine)
    assert rows(vault, "SELECT ?n ?p { ?n kg:attaches/kg:file ?p }") == [
        "a pics/k.svg",
        "b pics/k.svg",
        "b x/i.png",
    ]
    assert rows(vault, "unused-attachments") == ["Makefile", "y/i.png"]
    assert rows(vault, 'SELECT ?f { ?f a kg:File ; kg:extension "pdf" }') == ["on canvas.PDF"]


def test_an_unlinked_file_that_a_note_names_gets_a_hint(make_vault):
    body = (
        '---\ncover: pics/My%20A.PNG\n---\nbig-c.png, c.pngs\n```base\nformulas: {p: image("b.png")}\n```\n'
    )
    vault = Vault(make_vault({"n.md": body} | dict.fromkeys(["pics/my a.png", "b.png", "c.png"], "")))
    found = vault.query("unused-attachments")
    assert [row["path"] for row in found] == ["b.png", "c.png", "pics/my a.png"]
    assert found.hints == [
        "b.png may be in use: n.md:6 has its name, though not in a link.",
        "pics/my a.png may be in use: n.md:2 has its name, though not in a link.",
    ]


def test_the_hint_goes_by_the_longest_name_and_counts_only_real_lines(make_vault):
    body = "https://example.org/a%0Ab\n![[my a.png]] ![[y/d.png]] ![[y/e.png]]\nx/d.png e.png\nf.png\n"
    files = ["a.png", "my a.png", *(f"{folder}/{name}.png" for folder in "xy" for name in "def")]
    found = Vault(make_vault({"n.md": body} | dict.fromkeys(files, ""))).query("unused-attachments")
    assert [hint.partition(" has")[0] for hint in found.hints] == [
        "x/d.png may be in use: n.md:3",
        "x/f.png may be in use: n.md:4",
        "y/f.png may be in use: n.md:4",
    ]


@pytest.mark.parametrize("engine", ["fast", "reference"])
@pytest.mark.parametrize("query", ["open-tasks", "overdue-tasks"])
def test_a_daily_note_gives_the_same_due_date_before_it_is_written(make_vault, engine, query):
    names = ["2001-01-01 Mon", "1999-09-09/2001_01_02", "20010103", "200101041230 Call", "On 2001.01.05"]
    others = ["2001-13-45", "2001-02-30", "12001-01-01", "2001-01-01/Plan", "Soon"]
    root = make_vault({"a.md": "".join(f"- [ ] t [due:: [[{name}]]]\n" for name in names + others)})
    found = [(row["line"], str(row["due"])) for row in Vault(root, engine=engine).query(query)]
    assert found[:5] == [(n, f"2001-01-0{n}") for n in range(1, 6)]
    assert len(found) == (10 if query == "open-tasks" else 5)


def test_a_canvas_has_cards_and_arrows(make_vault):
    cards = {"file": "a.md"}, {"text": "See [[b]] and [[Nowhere]]"}, {"url": "https://example.org/"}
    arrows = [{"fromNode": "0", "toNode": "1", "label": "feeds"}, {"fromNode": "1", "toNode": "gone"}]
    vault = Vault(make_vault({"a.md": "", "b.md": "", "c.canvas": canvas(*cards, arrows=arrows)}))
    assert rows(vault, "SELECT ?n { [] a kg:Canvas ; kg:refersTo ?n }") == ["Nowhere", "a", "b"]
    query = "SELECT ?a ?l ?b { [] kg:fromCard ?a ; kg:arrowLabel ?l ; kg:toCard ?b }"
    assert rows(vault, query) == ["a.md feeds See [[b]] and [[Nowhere]]"]
    assert rows(vault, "missing-notes") == []
    (vault.root / "a.md").write_text("[[NOWHERE]]")
    assert rows(vault, "SELECT ?name { [] kg:cardLink [ a kg:MissingNote ; rdfs:label ?name ] }") == [
        "NOWHERE"
    ]


@pytest.mark.parametrize("cache", [True, False])
def test_a_note_on_a_canvas_or_in_a_base_is_no_orphan(make_vault, cache):
    files = {"c.canvas": canvas({"file": "n/a.md"}), "d.base": 'filters: topic == link("b")'}
    root = make_vault({f"n/{name}.md": "" for name in "abc"} | files)
    vault = Vault(root, cache=cache)

    def orphans(**selection):
        return [note.title for note in analysis.orphans(vault, **selection).orphans]

    assert orphans() == orphans(folder="n") == ["c"] and rows(vault, "graph/orphans") == ["c n/c.md"]
    assert orphans(edges="typed") == ["a", "b", "c"]
    (root / "d.base").write_text('filters: topic == link("c")')
    assert orphans() == ["b"]


def test_a_canvas_that_does_not_parse_is_named_each_time(make_vault, caplog):
    root = make_vault({"a.md": "", "bad.canvas": "{\n oops"})
    time.sleep(0.1)  # so that the second run trusts the file's stamp
    for _ in range(2):
        caplog.clear()
        assert rows(Vault(root), "SELECT ?f { ?f a kg:Canvas }") == ["bad.canvas"]
        assert [told.partition(" ")[0] for told in caplog.messages] == ["bad.canvas:2:"]


def test_open_and_overdue_tasks(make_vault, engine):
    body = """- [ ] none
- [ ] far 📅 2999-01-01
- [/] link [due:: [[2001-01-02]]]
- [ ] time [due:: 2001-01-01T10:00]
- [ ] unwritten [due:: [[Daily/2001-01-03]]]
- [ ] capital [Due:: 2001-01-04]
- [ ] word [due:: Friday]
- [x] done 📅 2001-01-01
- [-] dropped 📅 2001-01-01
"""
    files = {"a.md": body, "2001-01-02.md": "", "T/t.md": body, ".obsidian/templates.json": '{"folder": "T"}'}
    vault = Vault(make_vault(files), engine=engine)

    def words(name, **options):
        return [row["text"].split()[0] for row in vault.query(name, **options)]

    assert words("open-tasks") == ["time", "link", "unwritten", "capital", "far", "word", "none"]
    assert words("overdue-tasks") == ["time", "link", "unwritten", "capital"]
    assert words("overdue-tasks", as_of="2001-01-02") == ["time"]


def test_recent_notes(make_vault, engine):
    root = make_vault({f"{days}.md": "" for days in (0, 6, 8)})
    for path in root.iterdir():
        os.utime(path, (0, time.time() - int(path.stem) * 86400))
    vault = Vault(root, engine=engine)
    assert [row["path"] for row in vault.query("recent-notes")] == ["0.md", "6.md"]
    assert [len(vault.query("recent-notes", {"days": days})) for days in (0.5, 9)] == [1, 3]
