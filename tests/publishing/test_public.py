"""`export --public`: what is in it, and what never is."""

import random

import pytest

from kg2rdf import Kg2rdfError, Vault
from kg2rdf.session.building import workers
from tests.publishing.vaults import BASE, PREFIXES, assert_same, graph_of, note, public, with_context
from tests.support import EXAMPLE, kg2rdf, typed_note

FILMS = """version: 1
extends: shipped
node_types:
  film:
    match: {folder: Films}
    broader: schema:Movie
    fields:
      maker: {kind: link, broader: schema:director}
      cast: {kind: link, many: true, ordered: true, equivalent: schema:actor}
      plot: {kind: text, language: en, equivalent: schema:abstract}
      shop: {kind: mapping, fields: {site: {kind: url, equivalent: schema:url}}}
  book: {match: {folder: Books}, equivalent: schema:Book, fields: {maker: {kind: link, broader: schema:author}}}
"""
CHOSEN = "[publish]\nmatch = {field = {publish = true}}\n"


def test_notes_are_things_in_mapped_terms(make_vault):
    film = note(
        "aliases: BR",
        "tags: [seen]",
        "maker: '[[Ridley Scott]]'",
        "cast: ['[[Zoë]]', '[[ridley scott]]']",
        "plot: After [[Dream|a novel]].",
        "shop: {site: 'http://e.org/', price: 5}",
        "trailer: https://e.org/t",
        "poster: '[[br.png]]'",
        body="See [[Elsewhere]] #later\n\nmy rating:: 7\n",
    )
    files = {
        "edge-ontology.yaml": FILMS,
        "Films/Blade Runner.md": film,
        "Books/Dream.md": note("maker: '[[Zoë]]'"),
    }
    expected = """
<Films/Blade_Runner> a s:Movie, :Film; rdfs:label "Blade Runner"; s:name "Blade Runner"; skos:altLabel "BR";
  s:alternateName "BR"; s:director <Ridley_Scott>; s:actor <Zoë>, <Ridley_Scott>; :castList (<Zoë> <Ridley_Scott>);
  s:abstract "After a novel."@en; :shop [s:url e: ; :price 5]; :trailer <https://e.org/t>; :my_rating 7 .
<Books/Dream> a s:Book; rdfs:label "Dream"; s:name "Dream"; s:author <Zoë> .
<Zoë> rdfs:label "Zoë"; s:name "Zoë" . <Ridley_Scott> rdfs:label "Ridley Scott"; s:name "Ridley Scott" ."""
    assert_same(graph_of(public(make_vault(files | {"Zoë.md": ""}))), expected)


def test_an_edge_with_metadata_is_a_statement(make_vault):
    edges = ("part_of", "B", {"confidence": "high", "start": 1843}), ("cites", "B", {"status": "deprecated"})
    files = {"A.md": typed_note("metric:a", *edges, ("uses", "B", {"target_id": "metric:b"}))}
    files["B.md"] = typed_note("metric:b", kg={"deprecated_by": "metric:a"})
    expected = """@prefix m: <https://example.org/metric:> .
m:a a :Metric; rdfs:label "A"; dct:isPartOf m:b; :uses m:b .
m:b a :Metric; rdfs:label "B"; owl:deprecated true; :superseded_by m:a .
[] a rdf:Statement; rdf:subject m:a; rdf:predicate dct:isPartOf; rdf:object m:b; :confidence "high";
  s:startDate "1843"^^xsd:gYear .
[] a rdf:Statement; rdf:subject m:a; rdf:predicate <http://purl.org/spar/cito/cites>; rdf:object m:b;
  owl:deprecated true ."""
    assert_same(graph_of(public(make_vault(files))), expected)


def test_iris_differ_and_do_not_move_for_a_namesake(make_vault):
    names = ["x/a b", "x/a_b", "x/50% #1?", "x/..", "x/हिन्दी"]
    root = make_vault({f"{name}.md": "" for name in names if name != "x/.."})
    before = {str(iri) for iri in graph_of(public(root)).subjects()}
    assert before == {f"{BASE}x/{name}" for name in ("a%20b", "a_b", "50%25_%231%3F", "हिन्दी")}
    (root / "a b.md").touch()
    assert {str(iri) for iri in graph_of(public(root)).subjects()} == before | {f"{BASE}a_b"}


def test_it_needs_a_base_or_declared_iris(make_vault):
    root = make_vault(with_context({}) | {"A.md": note("'@id': e:a", "colour: red"), "B.md": ""})
    with pytest.raises(Kg2rdfError, match=r"1 note has none, such as B.md.*--base"):
        public(root, base=None)
    done = kg2rdf("export", "--public", "--exclude", "B.md", cwd=root)
    assert done.returncode == 0 and "no public term: colour" in done.stderr and "red" not in done.stdout


def test_the_namespace_is_the_ontologys(make_vault):
    root = make_vault({"edge-ontology.yaml": "namespace: http://e.org/", "A.md": note("colour: red")})
    assert_same(graph_of(public(root)), '<A> rdfs:label "A"; e:colour "red" .')


@pytest.mark.parametrize(
    "table",
    [
        "match = {}",
        "match = []",
        'folder = "A"',
        'match = {foldr = "A"}',
        'match = "A"',
        "match = {field = {}}",
    ],
)
def test_a_faulty_choice_publishes_nothing(make_vault, table):
    with pytest.raises(Kg2rdfError, match=r"kg2rdf.toml:[12]"):
        public(make_vault({"kg2rdf.toml": f"[publish]\n{table}\n", "A/A.md": ""}))


def test_no_inference_passes_through_a_withheld_note(make_vault, engine):
    files = {name + ".md": note("publish: true", f"part_of: '[[{up}]]'") for name, up in ("AB", "BS", "CA")}
    files |= {"S.md": note("part_of: '[[D]]'"), "D.md": note("publish: true"), "kg2rdf.toml": CHOSEN}
    text = Vault(make_vault(files), base=BASE, engine=engine).export("nt", public=True, infer=True)
    pairs = {s[-1] + o[-1] for s, p, o in graph_of(text) if p.endswith("isPartOf")}
    assert pairs == {"AB", "CA", "CB"} and "hasPart" in text


def test_no_axiom_brings_in_a_withheld_note(make_vault, engine):
    axioms = """<A> dct:isPartOf <Secret> . <Secret> dct:isPartOf <B>; rdfs:label "Secret"; owl:sameAs <B> .
dct:isPartOf a owl:TransitiveProperty . <A> a e:K; owl:sameAs <Secret#it> . e:K rdfs:subClassOf
[owl:onProperty e:q; owl:hasValue "see [[Secret]]"], [owl:onProperty e:q; owl:hasValue "kept"] ."""
    files = {"A.md": note("publish: true"), "B.md": note("publish: true"), "Secret.md": ""}
    files |= {"kg2rdf.toml": f'axioms = ["a.ttl"]\n{CHOSEN}', "a.ttl": PREFIXES + axioms}
    text = Vault(make_vault(files), base=BASE, engine=engine).export("nt", public=True, infer=True)
    assert '"kept"' in text and "Secret" not in text and "isPartOf" not in text


def test_a_list_closes_up_and_what_is_said_of_a_withheld_note_goes(make_vault):
    terms = {"title": None, "p": "e:p", "l": {"@id": "e:l", "@container": "@list"}}
    lines = "l: ['[[S]]', a, '[[S]]', '[[S]]', b]", "p: {'@id': e:s, p: {p: {p: private}}}"
    files = {"A.md": note("publish: true", *lines), "S.md": note("'@id': e:s")}
    assert_same(graph_of(public(make_vault(with_context(terms, CHOSEN) | files))), '<A> e:l ("a" "b") .')


NAMINGS = [
    "{key}: '[[{name}]]'",
    "{key}: ['[[{name}#Part|{name}]]', '[[Open]]']",
    "{key}: 'See ![[{name}]] and `[[{name}]]`.'",
    "{key}: '[{name}](Secret%20plan.md) or [see [[{name}]]](Open.md)'",
    "{key}: {{inner: ['[[{name}]]'], p: '[[{name}]]'}}",
    "{key}: [['[[{name}]]']]",
    "{key}: http://e.org/secret",
    "{key}: http://e.org/secret#part",
    "{key}: See <http://e.org/secret> (http://e.org/secret).",
    "{key}: '[[Secret plna]]'",
    "code: secret-code",
    "title: About [[{name}]]",
    "aliases: ['[[{name}]]']",
    "related: ['[[{name}]]']",
    "kg: {{id: 'idea:n', type: idea, deprecated_by: 'idea:secret'}}",
    "relationships: [{{type: part_of, target: '[[{name}]]', target_id: 'idea:secret', note: secret}}]",
    "relationships: [{{type: cites, target: '[[Open]]', evidence: ['[[{name}]]'], note: 'by [[{name}]]'}}]",
    "relationships: ['#part_of [[{name}]]']",
]
LEAK_RULES = """extends: shipped
fields: {ruled: {kind: link, many: true, ordered: true}, words: text, site: url, when: date, code: {by: key}}"""


@pytest.mark.parametrize("seed", range(12))
def test_a_withheld_note_is_named_nowhere(make_vault, seed):
    rng = random.Random(seed)
    terms = {
        "p": "e:p",
        "link": {"@id": "e:link", "@type": "@id"},
        "l": {"@id": "e:l", "@container": "@list"},
    }
    keys = [*terms, "part_of", "plain", "ruled", "words", "site", "when"]
    secret = (
        "'@id': e:secret",
        "aliases: Secret alias",
        "kg: {id: 'idea:secret', type: idea}",
        "key: secret-code",
    )
    files = with_context(terms, CHOSEN) | {"edge-ontology.yaml": LEAK_RULES, "Open.md": note("publish: true")}
    files["Secret plan.md"] = note(*secret, "part_of: '[[Open]]'", "p: {'@id': '[[Open]]', p: secret}")
    for number in range(40):
        naming = rng.choice(NAMINGS).format(
            key=rng.choice(keys), name=rng.choice(["Secret plan", "secret alias"])
        )
        files[f"N{number}.md"] = note("publish: true", naming, body=f"{rng.choice(keys)}:: [[Secret plan]]\n")
    text = public(make_vault(files), infer=True)
    assert (
        text.count(f"<{BASE}N") >= 20
        and [line for line in text.split("\n") if "secret" in line.lower()] == []
    )


@pytest.mark.parametrize(
    "line",
    [
        """p: '<a href="Secret%20plan.md">Secret</a>'""",
        'p: "[x][r]\\n\\n[r]: Secret%20plan.md"',
        'p: "[x][r]\\n\\n[r]: <Secret plan.md>"',
        """p: '<iframe src="Secret plan.md" title="Secret"></iframe>'""",
        """p: '<a href="Secret%20&#233;.md">Secret</a>'""",
        "p: <a href=Secret%20plan.md class=x>Secret</a>",
        """p: '<a href="Secret%20plan?x=1">Secret</a>'""",
        "p: obsidian://open?vault=v&file=Secret%20plan",
        "p: '[Secret](https://example.org/Secret_plan)'",
        "p: '**https://example.org/Secret_plan** `https://example.org/Secret_plan/`'",
        "p: https://example.org/Secret_%C3%A9",
        "p: see urn:kg2rdf:note:path/Secret%20plan.md",
        "p: see tag:e.org,2020:secret_(x).",
        "p: {'@value': x, '@type': 'https://example.org/Secret_plan'}",
        "'[[Secret plan]]': 1",
        "kg: {type: '[[Secret plan]]'}",
        "relationships: [{type: '[[Secret plan]]', target: '[[A]]'}]",
        "relationships: [{type: cites, target: '[[A]]', evidence: ['idea:secret']}]",
    ],
)
def test_other_ways_to_name_a_withheld_note(make_vault, line):
    files = {"A.md": note("publish: true", line), "Secret plan.md": "", "Secret é.md": ""}
    files |= {"B.md": note("kg: {id: 'idea:secret'}"), "C.md": note("'@id': tag:e.org,2020:secret_(x)")}
    text = public(make_vault(with_context({"p": "e:p"}, CHOSEN) | files), infer=True)
    assert '"A"' in text and "secret" not in text.lower()


def test_a_reference_to_a_withheld_note_in_an_inline_field(make_vault):
    body = "p:: [Secret plan][r], [secret], [open] and [[A]]\n\n[r]: S.md\n[secret]: S.md\n[open]: A.md"
    files = {"A.md": note("publish: true", body=body), "S.md": "", "kg2rdf.toml": CHOSEN}
    assert '"…, …, [open] and A"' in public(make_vault(files))


def test_an_address_that_only_starts_like_a_withheld_one_stays(make_vault):
    said = f"At 10:30 see {BASE}S_plan, {BASE}Sx, {BASE}S/more and {BASE}S.1."
    files = {"A.md": note("publish: true", f"p: {said}"), "S.md": "", "kg2rdf.toml": CHOSEN}
    assert said in public(make_vault(files))


def test_an_excluded_note_is_not_taken_for_an_unwritten_one(make_vault):
    lines = (
        "p: ['[[Secret]]', '[[secret alias]]', '[[Later]]']",
        "q: See [[Private/Secret]].",
        "title: '[[Secret]]'",
    )
    files = {"A.md": note(*lines), "Private/Secret.md": note("aliases: Secret alias")}
    text = public(make_vault(files | {"kg2rdf.toml": 'exclude = ["Private"]'}))
    assert_same(graph_of(text), '<A> rdfs:label "A"; :p <Later>; :q "See ….". <Later> rdfs:label "Later" .')


def test_each_entry_under_a_context_has_its_own_statement(make_vault):
    entries = "{type: uses, target: '[[A]]'}", "{type: cites, target: '[[A]]', note: one}"
    lines = "cites: '[[A]]'", f"relationships: [{', '.join(entries)}]"
    files = with_context({"title": None, "uses": "e:uses", "cites": "e:cites"}) | {"A.md": note(*lines)}
    expected = """<A> e:uses <A>; e:cites <A> .
[] a rdf:Statement; rdf:subject <A>; rdf:predicate e:cites; rdf:object <A>; rdfs:comment "one" ."""
    assert_same(graph_of(public(make_vault(files))), expected)


def test_a_context_speaks_for_the_spelling_of_a_field_that_it_defines(make_vault):
    files = with_context({"title": None, "description": "e:about"})
    files["edge-ontology.yaml"] = "fields: {summary: {kind: text, aliases: [description]}}"
    files |= {"A.md": note("description: a"), "B.md": note("summary: b")}
    assert_same(graph_of(public(make_vault(files))), '<A> e:about "a" . <B> :summary "b" .')


def test_an_edge_that_is_left_out_is_named(make_vault):
    root = make_vault({"A.md": note("relationships:", "- {type: cites, target: B}", "- cites")})
    said = kg2rdf("export", "--public", "--base", BASE, cwd=root).stderr
    assert "A.md:3: An edge without" in said and "A.md:4: An edge without" in said


def test_templates_and_unreadable_notes_are_not_published(make_vault):
    files = {
        ".obsidian/templates.json": '{"folder": "T"}',
        "T/Book.md": "",
        "Bad.md": note("a: ["),
        "A.md": "",
    }
    done = kg2rdf("export", "--public", "--base", BASE, "--format", "nt", cwd=make_vault(files))
    assert_same(graph_of(done.stdout), '<A> rdfs:label "A" .')
    assert "cannot be read: Bad.md" in done.stderr and "Published 1 of 3 notes" in done.stderr


def test_workers_give_the_same_bytes(monkeypatch):
    alone = public(EXAMPLE, infer=True)
    monkeypatch.setattr(workers, "NOTES_PER_WORKER", 5)
    monkeypatch.setattr(workers, "cores", lambda: 2)
    assert public(EXAMPLE, infer=True) == alone


def test_an_id_without_a_context_is_named(make_vault):
    done = kg2rdf(
        "export", "--public", "--base", BASE, cwd=make_vault({"A.md": note("'@id': http://e.org/a")})
    )
    assert 'A.md:2: "@id" is not read' in done.stderr and "//e.org" not in done.stdout


@pytest.mark.parametrize(
    "text",
    [
        note("publish: false", body="publish:: true"),
        note("Publish: no", body="Soon [publish:: true]."),
        "- [ ] write a post [publish:: true]",
        "%% publish:: true %%",
        "%%\n\npublish:: true\n",
    ],
)
def test_a_stray_inline_field_does_not_publish_a_note(make_vault, text):
    root = make_vault({"kg2rdf.toml": CHOSEN, "A.md": "publish:: true", "Diary.md": text})
    assert_same(graph_of(public(root)), '<A> rdfs:label "A" .')


def test_comments_tasks_and_a_withheld_path_are_not_published(make_vault):
    body = "`%%`\na:: 1 %% x %%\n%% b:: 2\n\nc:: 3 %%\n- [x] call [d:: 4] %% e:: 5\nf:: 6 %%\ng:: 7\n"
    files = {"A.md": note("publish: true", "source: D/S.md", body=body), "D/S.md": "", "kg2rdf.toml": CHOSEN}
    assert_same(graph_of(public(make_vault(files))), '<A> rdfs:label "A"; :a 1; :g 7 .')


def test_a_slip_in_the_base_or_an_exclude_is_named(make_vault):
    root = make_vault({"kg2rdf.toml": 'exclude = ["diary", "Old"]', "Diary/A.md": "", "Old/B.md": ""})
    done = kg2rdf("export", "--public", "--base", f"{BASE}kb", cwd=root)
    assert f"<{BASE}kb/Diary/A>" in done.stdout and f"read as {BASE}kb/" in done.stderr
    assert 'exclude "diary"' in done.stderr and "Old" not in done.stderr


def test_doctor_checks_the_choice(make_vault):
    done = kg2rdf("doctor", cwd=make_vault({"kg2rdf.toml": '[publish]\nmatch = {not = "A"}', "A.md": ""}))
    assert done.returncode and 'Unknown key "not" in the match of [publish]' in done.stdout
