"""Makes up thesauri in which every resource is a note or hangs from one."""

import json
import random

HEAD = """@prefix : <https://example.org/t/> . @prefix ex: <https://example.org/terms#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix dct: <http://purl.org/dc/terms/> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix schema: <http://schema.org/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix foaf: <http://xmlns.com/foaf/0.1/> . @prefix doi: <https://doi.org/> . @prefix source: <urn:x:source/> .
"""
TEXTS = [
    "kiln",
    "Kiln",
    "glaze",
    "no",
    "null",
    "~",
    "007",
    "1.50",
    "true",
    "2020-02-07",
    "",
    " ",
    " a ",
    "a  b",
]
TEXTS += [
    "a\nb\n",
    "a\r\nb",
    "\t",
    "a: b",
    "# c",
    "@id",
    "_:b",
    "skos:x",
    "窯 🔥",
    "e\u0301",
    "'\"\\",
    "a, b",
    "---",
]
TEXTS += [
    "[[kiln]]",
    "see [[kiln]]",
    "[a](b.md)",
    "https://example.org/x",
    "\x00\x85\u2028",
    "{{t}}",
    "<<",
    "=",
]
TEXTS += [
    "a\xa0",
    "\u3000",
    "\ufeffa",
    "12:30",
    "01/02/2020",
    "0x1F",
    "1_000",
    "yes",
    "- a",
    "*a",
    "%",
    "\U000e0001",
]
TAGS = ["", "", "@en", "@en", "@en", "@de", "@no", "@en-GB"]
TYPED = ["007", "+5", "1.50", "1e3", "true", '"1"^^xsd:boolean', '"4"^^xsd:decimal', '"5"^^xsd:byte']
TYPED += ['"2020-02-07"^^xsd:date', '"2020-02-07T10:00:00.0+00:00"^^xsd:dateTime', '"0900"^^xsd:gYear']
TYPED += ['"A.1"^^ex:code', '""^^ex:code', '"{ \\"a\\": 1.0 }"^^rdf:JSON', '"<b>a</b>"^^rdf:HTML']
TYPED += ['"https://example.org/x"^^xsd:anyURI', '"INF"^^xsd:double', '"PT60S"^^xsd:duration']
IRIS = ["<https://example.net/a>", "<doi:10.1/x>", "<mailto:a@example.org>", "<urn:x:é>", "rdf:nil", "ex:"]
LABELS = ["skos:prefLabel"] * 6 + ["skos:altLabel"] * 3
LABELS += ["skos:hiddenLabel", "rdfs:label", "schema:name", "<https://schema.org/name>", "dct:title"]
EDGES = ["skos:broader", "skos:broader", "skos:narrower", "skos:related", "skos:topConceptOf", "skos:member"]
EDGES += ["schema:isPartOf", "dct:isReplacedBy"]
OTHERS = [
    "skos:definition",
    "rdfs:comment",
    "skos:notation",
    "skos:scopeNote",
    "skos:exactMatch",
    "dct:created",
]
OTHERS += [
    "skos:inScheme",
    "skos:memberList",
    "owl:deprecated",
    "rdf:value",
    "rdf:type",
    "schema:url",
    "doi:x",
]
OTHERS += [
    f"ex:{name}" for name in ("type", "tags", "related", "partOf", "title", "kg", "iri", "class", "skos")
]
OTHERS += ["ex:validFrom", "ex:1", "ex:", "source:a", "ex:version"]
CLASSES = ["skos:Concept"] * 5 + ["skos:OrderedCollection", "skos:ConceptScheme", "schema:Person"]


def thesaurus(seed, size=6, name="c"):
    rng, lines = random.Random(seed), []
    notes = [f"_:{name}{n}" if rng.random() < 0.15 else f":{name}{n}" for n in range(size)]
    hanging = []

    def text():
        return json.dumps(rng.choice(TEXTS), ensure_ascii=False) + rng.choice(TAGS)

    def resource(depth):
        hanging.append(term := f"{rng.choice(['_:', ':'])}{name}h{len(hanging)}")
        describe(term, depth + 1, [other for other in OTHERS if other != "skos:inScheme"] + LABELS)
        return term

    def chain(depth):
        """A list that may be shared, may branch, and may never end."""
        cells = [f"_:{name}l{len(hanging)}x{n}" for n in range(rng.randint(1, 7))]
        hanging.append(rng.choice(cells))
        for cell, rest in zip(cells, [*cells[1:], rng.choice(["rdf:nil", "rdf:nil", cells[0]])], strict=True):
            lines.append(f"{cell} rdf:first {value(depth + 2)} ; rdf:rest {rest} .")
        lines.extend([f"{rng.choice(cells)} rdf:first 1 ."] * rng.randrange(2))
        return cells[0]

    def value(depth):
        makers = [text] * 4 + [lambda pool=pool: rng.choice(pool) for pool in (TYPED, TYPED, IRIS, notes)]
        if depth < 7:
            makers += [lambda: resource(depth), lambda: rng.choice(hanging or IRIS), lambda: "[]"]
            makers += [lambda: f"( {' '.join(value(depth + 1) for _ in range(rng.randrange(4)))} )"]
            makers += [lambda: chain(depth)] * (rng.random() < 0.3)
        return rng.choice(makers)()

    def describe(subject, depth, predicates):
        for _ in range(rng.randrange(4 if depth else 7)):
            lines.append(f"{subject} {rng.choice(predicates)} {value(depth)} .")

    for n, note in enumerate(notes):
        lines.append(f"{note} a {rng.choice(CLASSES)}{rng.choice(['', '', ', ex:Thing'])} .")
        if note.startswith("_:"):  # a blank note is known by its title
            lines.append(f'{note} skos:prefLabel "!{name}{n}"@en .')
        lines.extend(f"{note} {rng.choice(LABELS)} {text()} ." for _ in range(rng.randrange(4)))
        lines.extend(f"{note} {rng.choice(EDGES)} {rng.choice(notes + IRIS[:1])} ." for _ in range(2))
        if rng.random() < 0.2:
            lines.append(f"{note} xl:prefLabel [ a xl:Label ; xl:literalForm {text()} ] .")
        if rng.random() < 0.3:
            lines.append(f"{note} skos:memberList ( {' '.join(rng.choices(notes, k=3))} ) .")
        describe(note, 0, OTHERS + EDGES[:1])
    return HEAD + "\n".join(lines)
