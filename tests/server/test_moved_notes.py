"""An address after its note is renamed, moved or deleted."""

import random
import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from kg2rdf import Vault
from kg2rdf.editing import rename
from kg2rdf.server.explorer import trail
from kg2rdf.server.explorer.trail import Fingerprint, Trail
from tests.server.browsing import drawn, visiting
from tests.server.support import eventually, serving
from tests.support import typed_note, write_files

NOTES = {
    "Index.md": "The index at the top. [[Ada]]",
    "old/Index.md": "The old index.",
    "old/Empty.md": "",
    "older/old/Empty.md": "",
    "Ada.md": typed_note("person:ada", body="She wrote [[Notes]]."),
    "Notes.md": "On the engine, by [[Ada]]. See [[Notes]].",
}


def asked(page, key):
    return parse_qs(urlsplit(page.url).query)[key]


def test_an_open_page_follows_its_note(browser, make_vault):
    root = make_vault(NOTES)
    with serving(root) as served, visiting(browser, served, "/note?name=Notes") as page:
        assert asked(page, "name") == ["Notes.md"]
        (root / "Notes.md").rename(root / "old/Sketch.md")
        expect(page.locator("h1")).to_have_text("Sketch")
        expect(page.get_by_role("note").first).to_have_text("Notes.md is now old/Sketch.md.")
        assert asked(page, "name") == ["old/Sketch.md"]

        page.goto("/note?name=Ada.md")
        expect(page.locator("main")).to_contain_text("She wrote")
        write_files(root, {"Countess.md": typed_note("person:ada", body="Written anew.")})
        (root / "Ada.md").unlink()
        expect(page.locator("main")).to_contain_text("Written anew.")
        assert asked(page, "name") == ["Countess.md"]


def test_a_note_that_changed_as_it_moved_is_offered(browser, make_vault):
    root = make_vault(NOTES)
    with serving(root) as served, visiting(browser, served, "/note?name=Notes.md") as page:
        rename(Vault(root), "Notes.md", "Memoir")  # which rewrites its link to itself
        expect(page.get_by_role("alert").filter(has_text="Notes.md is no longer")).to_be_visible()
        page.get_by_role("link", name="Memoir").click()
        expect(page.locator("main")).to_contain_text("On the engine")


def test_a_graphs_bookmark_follows_moves_made_while_the_server_was_off(browser, make_vault):
    root, bookmark = make_vault(NOTES), "/graph?note=Notes.md&note=Index.md&inferred=1"
    with serving(root) as served:
        served.data("version")
        (root / "Notes.md").rename(root / "First.md")
        eventually(lambda: served.data("whereabouts", name="Notes.md").get("path") == "First.md")
    (root / "First.md").rename(root / "old/Second.md")
    with serving(root) as served, visiting(browser, served, bookmark) as page:
        assert (asked(page, "note"), asked(page, "inferred")) == (["old/Second.md", "Index.md"], ["1"])
        assert "Second" in drawn(page)
        (root / "Index.md").unlink()
        page.get_by_role("link", name="Go on without it").click()
        expect(page.locator("h1")).to_have_text("Around Second")


@pytest.mark.parametrize(
    ("address", "deleted", "namesake"),
    [
        ("/note?name=Index", "Index.md", "old/Index.md"),
        ("/note?name=old/Empty.md", "old/Empty.md", "older/old/Empty.md"),
        ("/strength?a=Index.md&b=Ada", "Index.md", "old/Index.md"),
    ],
)
def test_a_namesake_does_not_take_a_deleted_notes_place(browser, make_vault, address, deleted, namesake):
    root = make_vault(NOTES)
    with serving(root) as served, visiting(browser, served, address) as page:
        (root / deleted).unlink()
        for _ in range(2):
            expect(page.locator("main")).to_contain_text(f"{deleted} is no longer in the vault")
            expect(page.locator("main li")).to_contain_text(f"{namesake} · It has the same name")
            page.reload()
        write_files(root, {deleted: "Back again."})
        expect(page.locator("h1")).not_to_have_text(re.compile("Which note|Cannot show"))


def test_a_querys_note_is_followed_and_never_replaced(browser, make_vault):
    root = make_vault(NOTES)
    with serving(root) as served, visiting(browser, served, "/query?name=backlinks&p.note=Notes") as page:
        expect(page.locator(".answer")).to_contain_text("row")
        expect(page.get_by_label("note", exact=True)).to_have_value("Notes.md")
        assert asked(page, "p.note") == ["Notes.md"]
        (root / "Notes.md").rename(root / "Sketch.md")
        (root / "Index.md").unlink()
        expect(page.locator("main")).to_contain_text("The notes have changed")
        page.reload()
        expect(page.get_by_role("note").filter(has_text="Notes.md is now Sketch.md.")).to_be_visible()
        page.goto("/query?name=backlinks&p.note=Index.md")
        expect(page.locator(".failure")).to_contain_text("Index.md is no longer in the vault")


def test_a_name_that_is_in_doubt_says_so(browser, make_vault):
    root = make_vault({"a/Twin.md": "One.", "b/Twin.md": "Other.", "a/Only.md": ""})
    with serving(root) as served, visiting(browser, served, "/note?name=Twin") as page:
        expect(page.locator("main li small")).to_have_text(["a/Twin.md", "b/Twin.md"])
        page.goto("/note?name=Onli")
        page.get_by_role("link", name="Only").click()
        expect(page.locator("h1")).to_have_text("Only")
        page.goto("/note?name=Only.md")
        expect(page.get_by_role("note").first).to_have_text(
            "No note has the path Only.md. This is a/Only.md."
        )


@pytest.mark.parametrize("seed", range(40))
def test_a_trail_leads_to_the_same_note_or_to_none(seed):
    """A deleted note's inode is used again, and several changes fall between two looks."""
    chance, trail = random.Random(seed), Trail()
    files = {}  # by path: which note it is, and its fingerprint
    last_seen, followed = {}, 0
    for tick in range(300):
        path, inodes = (
            f"{chance.choice('abc')}/{tick}.md",
            {fingerprint.inode for _, fingerprint in files.values()},
        )
        old, action = chance.choice([*files, None]), chance.choice(["add", "move", "move", "edit", "delete"])
        if old is None or action == "add":
            digest = chance.choice([None, b"%d" % tick])
            files[path] = (
                tick,
                Fingerprint(chance.choice([None, f"id:{tick}"]), digest, min({*range(300)} - inodes), tick),
            )
        elif action == "move":
            files[path] = files.pop(old)
        elif action == "edit":
            files[old] = files[old][0], files[old][1]._replace(digest=b"%d" % tick, modified=tick)
        else:
            del files[old]
        if chance.random() < 0.5:
            trail.advance({path: fingerprint for path, (_, fingerprint) in files.items()})
            last_seen |= {path: note for path, (note, _) in files.items()}
            assert trail.departures.keys() == last_seen.keys() - files.keys()
            for path, departure in trail.departures.items():
                if departure.successor:
                    assert files[departure.successor][0] == last_seen[path]
                    followed += 1
    assert followed


def test_a_trail_with_records_of_another_release_starts_afresh(make_vault, monkeypatch):
    settings = Vault(make_vault(NOTES)).session.settings()
    kept = Trail({"A.md": Fingerprint("a", None, 1, 2)})
    trail.save_trail(kept, settings)
    assert trail.load_trail(settings) == kept
    monkeypatch.delattr(trail, "Fingerprint")
    assert trail.load_trail(settings) == Trail()
