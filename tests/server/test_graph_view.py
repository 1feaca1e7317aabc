"""The explorer's graph, in Chromium."""

import itertools
import random
import re

import pytest
from playwright.sync_api import expect

from tests.server.browsing import DRAWN, drawn, region, visiting
from tests.server.support import eventually, serving

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
LABELS = f"""{DRAWN}.elements().filter(one => one.style('label')).map(one => ({{
  ...one.renderedBoundingBox({{includeNodes: false, includeEdges: false, includeOverlays: false}}),
  title: one.data('title'), size: one.numericStyle('font-size') * one.cy().zoom()
}}))"""
WINDOW = f"[{DRAWN}.zoom(), {DRAWN}.pan()]"
KINDS = [f"kind {number}" for number in range(40)]


def edge(kind, target):
    return f'---\n{kind}: "[[{target}]]"\n---\n'


@pytest.fixture(scope="module")
def tangle(tmp_path_factory):
    """Typed edges and plain links in each combination, a hub of long titles, and more types than hues."""
    root, chance = tmp_path_factory.mktemp("tangle"), random.Random(1)
    words = ["attention", "degrades", "as", "context", "fills", "WWWWWWWWWWWWWWWWWWWWWWWW", "記憶の外部化"]
    notes = {
        "Whole": "",
        "Typed": edge("part_of", "Whole"),
        "Both": edge("part_of", "Whole") + "See [[Whole]].",
        "Plain": "[[Whole]] and [[Typed]]",
        "Alone": "",
        "One": "---\ntype: Case study\n---\n[[Two]]",
        "Two": "---\ntype: case-study\n---\n[[Three]]",
        "Three": "---\ntype: CASE STUDY\n---\n[[One]]",
        "Hub": "",
    }
    for number, kind in enumerate(KINDS):
        title = f"{number} {' '.join(chance.choices(words, k=7))}"
        notes[title] = f'---\ntype: {kind}\n{chance.choice(["part_of", "influenced_by"])}: "[[Hub]]"\n---\n'
    for name, text in notes.items():
        (root / f"{name}.md").write_text(text, encoding="utf-8")
    with serving(root) as served:
        yield served


def arrows(page):
    ends = "e => [e.source().data('title'), e.data('type'), e.target().data('title')].join(' ')"
    return sorted(page.evaluate(f"{DRAWN}.edges().map({ends})"))


def node(title):
    return f"{DRAWN}.nodes('[title = \"{title}\"]')"


def box(page, name):
    return page.get_by_role("checkbox", name=re.compile(f"^{re.escape(name)}"))


def out_of_view(page):
    outside = "({x, y}) => x < 0 || y < 0 || x > cy.width() || y > cy.height()"
    return page.evaluate(f"(cy => cy.nodes().map(n => n.renderedPosition()).filter({outside}))({DRAWN})")


def label_faults(page):
    labels, (width, height) = page.evaluate(LABELS), page.evaluate(f"[{DRAWN}.width(), {DRAWN}.height()]")
    cut = [a for a in labels if min(a["x1"], a["y1"], width - a["x2"], height - a["y2"]) < 0]
    unreadable = [a for a in labels if not 10 < a["size"] < 14]
    overlapping = [
        (a, b)
        for a, b in itertools.combinations(labels, 2)
        if a["x1"] < b["x2"] and b["x1"] < a["x2"] and a["y1"] < b["y2"] and b["y1"] < a["y2"]
    ]
    return cut + unreadable + overlapping


def test_the_graph_expands_and_filters_and_its_url_holds_that(browser, example):
    with visiting(browser, example, "/graph?note=person:ada") as page:
        assert "London" in drawn(page) and "England" not in drawn(page)
        at = page.evaluate(f"{DRAWN}.nodes('[title = \"London\"]').renderedPosition()")
        page.locator(".drawing").click(position=at)
        expect(page.get_by_role("button", name="Collapse London")).to_be_visible()
        assert "England" in drawn(page)
        page.get_by_role("checkbox", name=re.compile("^person")).press("Space")
        expect(region(page, "Notes")).not_to_contain_text("Lord Byron")
        expect(page.get_by_role("checkbox", name=re.compile("^person"))).to_be_focused()
        page.get_by_role("checkbox", name=re.compile("^authored")).press("Space")
        expect(region(page, "Edge types")).to_contain_text(re.compile("authored0 of"))
        expect(region(page, "Notes")).to_contain_text("Note G")
        page.get_by_role("checkbox", name=re.compile(r"^\(link\)")).press("Space")
        expect(region(page, "Notes")).not_to_contain_text("Note G")
        before = drawn(page)
        page.reload()
        expect(page.locator("h1")).to_have_text("Around Ada Lovelace and 1 more")
        assert drawn(page) == before
        page.goto("/graph?note=person:ada&inferred=1")
        expect(region(page, "Edge types")).to_contain_text("child_of")


def test_a_hub_is_drawn_in_part_and_a_token_lets_a_browser_in(browser, make_vault):
    token = "a-token-for-the-tests"
    root = make_vault({"Hub.md": ""} | {f"{n}.md": "[[Hub]]" for n in range(600)})
    password = {"username": "me", "password": token}
    with (
        serving(root, "--token", token) as served,
        visiting(browser, served, "/graph?note=Hub", http_credentials=password) as page,
    ):
        assert len(drawn(page)) == 31
        expect(page.locator("main")).to_contain_text("Not drawn: 570 more neighbours")
        page.get_by_role("link", name="Draw more").click()
        eventually(lambda: len(drawn(page)) == 61)
        page.goto("/note?name=Hub")
        expect(region(page, "Linked from")).to_contain_text("And 100 more")


def test_a_filter_hides_only_its_own_edges_and_the_counts_are_those_drawn(browser, tangle):
    typed, plain = ["Both part_of Whole", "Typed part_of Whole"], ["Both  Whole", "Plain  Whole"]
    with visiting(browser, tangle, "/graph?note=Whole") as page:
        assert arrows(page) == sorted([*typed, *plain, "Plain  Typed"])
        expect(region(page, "Edge types").locator("label")).to_have_text(["(link)3", "part_of2"])
        page.goto("/graph?note=Whole&hide-edge=part_of")
        expect(region(page, "Edge types").locator("label")).to_have_text(["(link)2", "part_of0 of 2"])
        assert arrows(page) == plain
        page.goto("/graph?note=Whole&hide-edge=(link)")
        expect(page.locator("main")).to_contain_text("Hidden by the filters: 1 neighbour.")
        assert arrows(page) == typed
        box(page, "part_of").click()
        expect(page.locator("main")).to_contain_text("The filters hide all 3 neighbours.")


def test_what_the_address_asks_in_vain_is_named(browser, tangle):
    address = "/graph?note=Alone&hide-edge=part_off&hide-edge=part_of&hide-type=kind 1&hide-type=x&limit=500"
    with visiting(browser, tangle, address) as page:
        expect(page.locator(".hint:visible")).to_have_text(
            [
                'hide-edge "part_off" matches nothing in the vault. Did you mean "part_of"?',
                'hide-type "x" matches nothing in the vault.',
                "limit is at most 120, not 500.",
            ]
        )
        expect(page.locator("main")).to_contain_text("No link or edge leads to or from here.")


def test_inferred_edges_are_drawn_both_ways_and_only_when_on(browser, tangle):
    with visiting(browser, tangle, "/graph?note=Typed&inferred=0") as page:
        expect(box(page, "Show inferred")).not_to_be_checked()
        assert "Whole has_part Typed" not in arrows(page)
        box(page, "Show inferred").click()
        eventually(lambda: "Whole has_part Typed" in arrows(page))
        expect(box(page, "Show inferred")).to_be_checked()


def test_clicks_made_before_the_server_answers_all_count(browser, example):
    with visiting(browser, example, "/graph?note=person:ada") as page:
        page.route("**/_/graph?*", lambda route: None)
        box(page, "moc").click()
        box(page, "paper").click()
        box(page, "paper").click()
        box(page, "spouse_of").click()
        page.get_by_role("button", name="Expand London").click()
        page.locator(".drawing").click(position=page.evaluate(f"{node('Note G')}.renderedPosition()"))
        page.unroute("**/_/graph?*")
        box(page, "Show inferred").click()
        expect(page.locator("h1")).to_have_text("Around Ada Lovelace and 2 more")
        expect(page.locator("main input:not(:checked)")).to_have_count(2)
        expect(box(page, "moc")).not_to_be_checked()
        expect(box(page, "spouse_of")).not_to_be_checked()
        page.get_by_role("button", name="Collapse Ada Lovelace").click()
        expect(page.locator("h1")).to_have_text("Around London and 1 more")


def test_zoom_pan_and_dragged_notes_survive_a_save_back_and_reload(browser, make_vault):
    root = make_vault({"A.md": "[[B]] [[C]]", "B.md": "[[Far]]", "C.md": "", "Far.md": ""})
    with serving(root) as served, visiting(browser, served, "/graph?note=A") as page:
        corner, at = page.locator(".drawing").bounding_box(), page.evaluate(f"{node('B')}.renderedPosition()")
        page.mouse.move(corner["x"] + at["x"], corner["y"] + at["y"])
        page.mouse.down()
        page.mouse.move(corner["x"] + 200, corner["y"] + 60, steps=4)
        page.mouse.up()
        assert page.evaluate(f"{node('B')}.renderedPosition()") != at
        for _ in range(3):
            page.get_by_role("button", name="Zoom in").click()
        page.locator(".drawing").press("ArrowLeft")

        def state():
            return page.evaluate(f"[{WINDOW}, {node('B')}.position(), {node('C')}.position()]")

        before = state()
        assert before[0][0] > 1.9
        (root / "New.md").write_text("[[A]]")
        expect(region(page, "Notes")).to_contain_text("New")
        assert state() == before
        region(page, "Notes").get_by_role("link", name="C", exact=True).click()
        expect(page.locator("h1")).to_have_text("C")
        page.go_back()
        expect(page.locator("h1")).to_have_text("Around A")
        assert state() == before
        page.reload()
        expect(page.locator("h1")).to_have_text("Around A")
        assert state() == before

        page.get_by_role("button", name="Expand B").click()
        expect(region(page, "Notes")).to_contain_text("Far")
        assert out_of_view(page) == [] and state()[1:] == before[1:]
        page.go_back()
        expect(page.locator("h1")).to_have_text("Around A")
        assert state() == before


@pytest.mark.parametrize(
    ("path", "options", "fewest"),
    [
        ("/graph?note=Hub", {"viewport": {"width": 1400, "height": 900}}, 31),
        ("/graph?note=Hub&note=Whole&note=One&limit=120&inferred=1", {}, 10),
        ("/graph?note=Hub", PHONE, 10),
        ("/note?name=Hub", PHONE, 10),
        ("/note?name=Hub", {"viewport": {"width": 880, "height": 800}}, 10),
    ],
)
def test_labels_are_whole_readable_and_apart_at_any_zoom(browser, tangle, path, options, fewest):
    with visiting(browser, tangle, path, **options) as page:
        assert label_faults(page) == []
        assert sum(bool(label["title"]) for label in page.evaluate(LABELS)) >= fewest
        assert page.evaluate("document.documentElement.scrollWidth <= document.documentElement.clientWidth")
        for name, times in (("Zoom out", 4), ("Zoom in", 7), ("Zoom in", 4), ("Fit", 1)):
            for _ in range(times):
                page.get_by_role("button", name=name).click()
            eventually(lambda: not label_faults(page), 10)
            assert page.evaluate(LABELS)


def test_the_drawing_follows_a_resize(browser, tangle):
    with visiting(browser, tangle, "/graph?note=Hub") as page:
        page.set_viewport_size({"width": 420, "height": 700})
        eventually(lambda: page.evaluate(f"{DRAWN}.width()") < 420 and not out_of_view(page))
        eventually(lambda: not label_faults(page))


def test_a_first_tap_names_a_note_that_has_no_label_and_a_second_expands_it(browser, tangle):
    with visiting(browser, tangle, "/graph?note=Hub&limit=120", **PHONE) as page:
        expect(page.locator(".zoom")).to_contain_text(re.compile(r"No room for \d+ names"))
        page.evaluate(f"void (window.unnamed = {DRAWN}.nodes('[!label]')[0])")
        at = page.evaluate("unnamed.renderedPosition()")
        page.locator(".drawing").tap(position=at)
        eventually(lambda: page.evaluate("unnamed.style('label')"))
        assert page.url.count("note=") == 1 and label_faults(page) == []
        page.locator(".drawing").tap(position=at)
        expect(page.locator("h1")).to_have_text("Around Hub and 1 more")


def test_a_finger_on_a_notes_drawing_scrolls_the_page_and_a_tap_opens_a_note(browser, example):
    with visiting(browser, example, "/note?name=person:ada", **PHONE) as page:
        page.locator(".drawing").evaluate("box => box.scrollIntoView()")
        top, window = page.evaluate("scrollY"), page.evaluate(WINDOW)
        start, screen = page.locator(".drawing").bounding_box()["y"] + 20, page.context.new_cdp_session(page)
        for step, kind in enumerate(["touchStart", *["touchMove"] * 6, "touchEnd"]):
            points = [] if kind == "touchEnd" else [{"x": 180, "y": start + 20 * step}]
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        eventually(lambda: page.evaluate("scrollY") < top - 50, 10)
        assert page.evaluate(WINDOW) == window
        page.locator(".drawing").tap(position=page.evaluate(f"{node('London')}.renderedPosition()"))
        expect(page.locator("h1")).to_have_text("London")


def looks(page):
    """By type: the colour and shape of its notes, and those of its dot."""
    nodes = "n => [n.data('kind'), [n.style('background-color'), n.style('shape-polygon-points')].join()]"
    dots = "all => all.map(dot => [dot.nextSibling.data, dot.style.cssText])"
    return dict(page.evaluate(f"{DRAWN}.nodes().map({nodes})")), dict(
        region(page, "Note types").locator(".dot").evaluate_all(dots)
    )


def test_each_of_forty_types_has_its_own_look_wherever_it_is_seen(browser, tangle):
    with visiting(browser, tangle, "/graph?note=Hub&limit=120") as page:
        nodes, dots = looks(page)
        assert len(set(nodes.values())) == len(set(dots.values())) == len(KINDS) + 1
    with visiting(browser, tangle, "/graph?note=One&note=Hub&limit=5", color_scheme="dark") as page:
        for now, then in zip(looks(page), (nodes, dots), strict=True):
            again = now.keys() & KINDS
            assert len(again) >= 5 and all(now[kind] == then[kind] for kind in again)


def test_spellings_of_a_type_are_one_type(browser, tangle):
    with visiting(browser, tangle, "/graph?note=One") as page:
        nodes, dots = looks(page)
        assert (len(nodes), len(set(nodes.values())), len(dots)) == (3, 1, 1)
        page.goto("/graph?note=One&hide-type=Case_Study")
        expect(region(page, "Note types").locator("label")).to_have_text(["CASE STUDY1 of 3"])
        box(page, "CASE STUDY").click()
        eventually(lambda: drawn(page) == ["One", "Three", "Two"])


def test_no_two_types_look_alike_and_a_new_one_seldom_moves_another(browser, tangle):
    chance, moved = random.Random(7), []
    ask = """async keys => [...(await import('/_/static/colours.js')).looksFor(keys)]
        .map(([key, look]) => [key, [look.colour, String(look.corners)]])"""
    with visiting(browser, tangle, "/search") as page:
        for size in [*range(1, 41), 120]:
            keys = [f"type{number}" for number in chance.sample(range(10**6), size)]
            given = dict(page.evaluate(ask, keys))
            assert len(set(map(tuple, given.values()))) == size
            assert size > 12 or len({colour for colour, _ in given.values()}) == size
            assert dict(page.evaluate(ask, keys[::-1])) == given
            fewer = dict(page.evaluate(ask, keys[1:]))
            moved.append(sum(look != given[key] for key, look in fewer.items()))
    assert sum(moved) < len(moved)


def test_shipped_types_that_no_note_has_take_no_colour(browser, example):
    with visiting(browser, example, "/") as page:
        dots = page.locator(".types .dot").evaluate_all("all => all.map(dot => dot.style.cssText)")
        assert len(set(dots)) == len(dots) == 11
        assert not any("polygon" in dot for dot in dots)
