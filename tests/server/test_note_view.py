"""A note's page, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.server.browsing import region, visiting
from tests.server.support import serving
from tests.support import typed_note, write_files

FILLER = "".join(f"Paragraph {n} of filler.\n\n" for n in range(40))
PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="400" height="200">{}</svg>'
READER = f"""---
site: https://example.test/page
kg: {{id: "concept:reader", type: concept}}
relationships:
  - type: uses
    target: "[[Other]]"
    evidence: ["[[Other#Far away]]"]
---
# Reader

One line
and the next, with a footnote[^a], a café and https://example.test/bare.

## Table

| {" | ".join(["Columnheading"] * 12)} |
|{"--:|" * 12}
| [[Other\\|the other]] |

- [x] done

## Pictures

![[a b.svg|300]] ![](a%20b.svg) ![remote](https://example.test/p.png) ![[broken.png]]

## Filler

{FILLER}
> [!tip]- Folded
> A second Café.

## 50% done

{FILLER}
[^a]: The footnote.
"""
MARKUP = """<div id="trouble" class="skip" style="position:fixed;inset:0" onclick="document.title='ran'">cover</div>

<style>main { display: none }</style>

<form id="search" action="/query"><input name="q"><button>Go</button></form>

<meta http-equiv="refresh" content="0;url=/findings">

<img src="a b.svg" onload="document.title='ran'"> <svg onload="document.title='ran'"></svg> List<String> <kbd>K</kbd>
"""


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    files = {
        "Reader.md": READER,
        "Other.md": f"[[Reader#50% done]] [[Reader#Gone]]\n\n{FILLER}## Far away\n\nText ^block\n\n{FILLER}",
        "Markup.md": MARKUP,
        "Long.md": "".join(f"{'filler ' * 300}word{n}x\n\n" for n in range(150)),
        "a b.svg": PICTURE.format('<script>document.documentElement.id = "ran"</script>'),
        "broken.png": "not a picture",
    }
    with serving(write_files(tmp_path_factory.mktemp("library"), files)) as served:
        yield served


def line_of(text):
    return READER[: READER.index(text)].count("\n") + 1


def test_a_note_is_rendered_as_the_main_column(browser, library):
    with visiting(browser, library, "/note?name=Reader", viewport={"width": 1400, "height": 900}) as page:
        text = page.locator(".text")
        expect(page.get_by_role("heading", name="Reader")).to_have_count(1)
        expect(text.get_by_role("cell").get_by_role("link")).to_have_text("the other")
        expect(text.get_by_role("img", name="Done")).to_be_visible()
        expect(text.get_by_text("A second Café.")).to_be_hidden()
        assert text.evaluate("text => text.scrollHeight === text.clientHeight && text.clientWidth > 600")
        expect(text.get_by_role("link", name="example.test/bare")).to_have_attribute("rel", "noreferrer")
        expect(text.get_by_role("link", name="remote")).to_have_attribute(
            "href", "https://example.test/p.png"
        )
        expect(region(page, "Fields").get_by_role("link")).to_have_attribute(
            "href", "https://example.test/page"
        )
        expect(text).to_contain_text("Picture that cannot be shown broken.png")
        for picture, height in zip(text.locator("img").all(), (150, 200), strict=True):
            expect(picture).to_have_js_property("height", height)
        page.set_viewport_size({"width": 360, "height": 740})
        page.reload()
        assert text.locator(".scroll").evaluate("box => box.scrollWidth > box.clientWidth")
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_links_open_at_their_place(browser, library):
    with visiting(browser, library, "/note?name=Reader") as page:
        arrived = page.locator(".md-arrived")

        def follow(link, text):
            link.press("Enter")
            expect(arrived).to_contain_text(text)
            expect(arrived).to_be_in_viewport()
            expect(arrived).to_be_focused()

        follow(page.get_by_role("link", name="Footnote 1"), "The footnote.")
        follow(page.get_by_role("link", name="Back from 1"), "1")
        in_outline = page.get_by_role("navigation", name="Outline").get_by_role("link", name="50% done")
        follow(in_outline, "50% done")
        follow(region(page, "Edges written here").get_by_role("link", name="Far away"), "Far away")
        follow(page.get_by_role("link", name="50% done"), "50% done")
        page.goto("/note?name=Other#^block")
        expect(arrived).to_have_text("Text")
        page.get_by_role("link", name="Gone").click()
        expect(page.get_by_text('This note has no heading "Gone".')).to_be_in_viewport()


def test_a_line_and_words_open_at_their_place(browser, library):
    with visiting(browser, library, "/note?name=Reader&mark=CAFE") as page:
        hits, arrived = page.locator(".md-hit"), page.locator(".md-arrived")
        expect(hits).to_have_text(["café", "Café"])
        expect(hits.first).to_be_focused()
        for written, shown in (
            ("A second", "A second"),
            ("site:", "example.test/page"),
            ("evidence", "Far away"),
        ):
            page.goto(f"/note?name=Reader&line={line_of(written)}&mark=cafe")
            expect(arrived).to_contain_text(shown)
            expect(arrived).to_be_in_viewport()
        for wrong, said in (
            ("line=9999", "no line 9,999"),
            ("line=x", "whole number"),
            ("mark=zebra", '"zebra"'),
        ):
            page.goto(f"/note?name=Reader&{wrong}")
            expect(page.locator("main")).to_contain_text(said)
        page.goto("/note?name=Long&mark=word149x")
        expect(hits).to_be_in_viewport()
        page.get_by_role("link", name="Previous part").first.click()
        expect(page.locator(".note-parts").first).to_contain_text("part 2 of 3")


def test_markup_in_a_note_does_nothing(browser, library):
    with visiting(browser, library, "/note?name=Markup") as page:
        text = page.locator(".text")
        text.get_by_text("cover").click()
        expect(text.locator("img")).to_have_js_property("naturalWidth", 400)
        expect(text.locator("[id], [style], .skip, style, form, input, button, meta, svg")).to_have_count(0)
        expect(text.locator("kbd")).to_be_visible()
        for shown in "<style>main { display: none }</style>", "<button>Go</button>", "<meta", "List<String>":
            expect(text).to_contain_text(shown)
        expect(page).to_have_title("Markup · kg2rdf")
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{library.url}/_/picture?path=a+b.svg")
        assert page.evaluate("[document.documentElement.tagName, document.documentElement.id]") == ["svg", ""]


def test_pictures_load_with_a_token_and_keep_their_room_after_a_save(browser, make_vault):
    token = "a-token-for-the-tests"
    root = make_vault({"A.md": "![[p.svg]]\n\nBefore", "p.svg": PICTURE.format("")})
    login = {"username": "anyone", "password": token}
    with (
        serving(root, "--token", token) as served,
        visiting(browser, served, "/note?name=A", http_credentials=login) as page,
    ):
        assert served.http.get("/_/picture?path=p.svg").status_code == 401
        expect(page.locator(".text img")).to_have_js_property("naturalWidth", 400)
        (root / "A.md").write_text("![[p.svg]]\n\nAfter")
        expect(page.locator(".text")).to_contain_text("After")
        expect(page.locator(".text img")).to_have_attribute("height", "200")


def test_a_notes_text_stays_text_and_the_page_follows_edits(browser, make_vault):
    markup = "<img src=x onerror=alert(1)><script>alert(2)</script>"
    body = f"{markup} [here](javascript:alert(3)) [[B|{markup}]] needle"
    edges = ("contradicts", "B", {"note": markup}), ("part_of", markup.replace("/", ""))
    root = make_vault(
        {
            "A&#?.md": typed_note("concept:a", *edges, body=body, title=markup, key=markup),
            "B.md": typed_note("concept:b"),
        }
    )
    views = [
        "/search?q=needle",
        "/graph?note=B",
        "/conflicts",
        "/findings",
        "/strength?a=B",
        "/query?name=edges",
    ]
    with serving(root) as served, visiting(browser, served, "/") as page:
        for view in [*views, "/note?name=concept:a"]:
            page.goto(view)
            expect(page.locator("main")).to_contain_text("<img src=x onerror=alert(1)>")
            expect(page.locator("main img, main script, a[href^=javascript]")).to_have_count(0)
        expect(region(page, "Findings")).to_be_visible()
        page.locator(".text").get_by_role("link").click()
        page.get_by_label("Why contradict").click()
        expect(page.locator(".proof")).to_contain_text(markup)
        (root / "B.md").write_text(typed_note("concept:b", body="Written just now."))
        expect(page.locator(".text")).to_have_text("Written just now.")
        expect(page.locator(".proof")).to_be_visible()
        served.process.terminate()
        expect(page.locator("#trouble")).to_contain_text("does not answer")
