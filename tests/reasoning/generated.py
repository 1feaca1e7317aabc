"""Random vaults with every construct of OWL 2 RL, and what plain owlrl makes of them."""

import json
import os
from itertools import combinations

import owlrl
import rdflib
from owlrl.Namespaces import ERRNS
from rdflib import OWL, RDF

from kg2rdf.base.terms import prefixes

SEEDS = int(os.environ.get("KG2RDF_TEST_SEEDS", "0"))
PREFIXES = prefixes() | {"ex": "http://example.org/"}
PROLOGUE = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in PREFIXES.items())
NOTES = [f"n{n}" for n in range(5)]
EDGES, FIELDS, TYPES = ["p", "q", "r"], ["v", "w"], ["a", "b", "c", "d"]
VALUES = ["x", "y", 1, 2]

OWN_RULES = [
    "CONSTRUCT { ?a rel:r ?c } WHERE { ?a rel:p ?b . ?b rel:q ?c FILTER (?a != ?c) }",
    "CONSTRUCT { ?a rel:p ?c . ?c a type:D } WHERE { ?a rel:p [ rel:r ?c ] }",
    "CONSTRUCT { ?a field:w ?v } WHERE { ?a rel:q ?b . ?b field:v ?v }",
    "CONSTRUCT { ?a a type:C } WHERE { ?a field:v ?n FILTER (isNumeric(?n) && ?n > 1) }",
    "CONSTRUCT { ?a rel:q ?b } WHERE { { ?a rel:r/rel:q ?b } UNION { ?b rel:p+ ?a . ?a a type:A } }",
    "CONSTRUCT { ?a ex:near ?b } WHERE { ?a (rel:p|^rel:q)/rel:r* ?b FILTER EXISTS { ?b a type:B } }",
    "CONSTRUCT { ?a a ex:Leaf } WHERE { ?a a kg:Note FILTER NOT EXISTS { ?a rel:p [] } }",
    "CONSTRUCT { ?a a ex:Inner } WHERE { ?a a kg:Note MINUS { ?a a ex:Leaf } }",
    "CONSTRUCT { ?a ex:out ?n } WHERE { { SELECT ?a (COUNT(DISTINCT ?b) AS ?n) { ?a rel:q ?b } GROUP BY ?a } }",
    "CONSTRUCT { ?a ex:safe ?c } WHERE { { ?a rel:r ?c } UNION { ?a ex:safe ?b . ?b rel:r ?c } "
    "FILTER NOT EXISTS { ?c a type:B } }",
    "CONSTRUCT { ?a a type:A } WHERE { ?a rel:p|^rel:p ?b . ?b a type:A }",
    "CONSTRUCT { ?a field:v ?v } WHERE { { ?a rel:q ?b } UNION { ?b rel:q ?a } ?b field:v ?v }",
    "CONSTRUCT { ?a a type:B } WHERE { ?a rel:r ?b FILTER (?a = ?b || EXISTS { ?b a type:B }) }",
    "CONSTRUCT { ?a ex:far ?b } WHERE { ?a ex:safe ?b . ?b a ex:Leaf }",
    "CONSTRUCT { ?a ex:pair [ ex:with ?b ] } WHERE { ?a rel:p ?b }",
    'CONSTRUCT { ?a ex:shout ?s } WHERE { ?a field:w ?w FILTER isLiteral(?w) BIND (CONCAT(STR(?w), "!") AS ?s) }',
]


def random_note(rng, name):
    """A field has text, numbers and links alike."""
    said = {"kg": {"id": name, **({"type": rng.choice(TYPES)} if rng.random() < 0.8 else {})}}
    for key in (*EDGES, *FIELDS):
        links = [f"[[{other}]]" for other in NOTES]
        if rng.random() < 0.35:
            said[key] = rng.sample(links if key in EDGES else VALUES * 3 + links, rng.choice([1, 1, 1, 2]))
    return "---\n" + "".join(f"{key}: {json.dumps(value)}\n" for key, value in said.items()) + "---\n"


def random_axioms(rng, count):
    def thing():
        return rng.choice([*(f"note:{name}" for name in NOTES), "ex:outsider"])

    def value():
        return rng.choice([thing(), json.dumps(rng.choice(VALUES))])

    def named():
        return rng.choice([f"rel:{name}" for name in EDGES] * 2 + [f"field:{name}" for name in FIELDS])

    def role():
        return f"[ owl:inverseOf {named()} ]" if rng.random() < 0.15 else named()

    def on(*parts):
        return f"[ a owl:Restriction ; owl:onProperty {role()} ; {' ; '.join(parts)} ]"

    def most():
        return f'"{rng.choice([0, 1, 1])}"^^xsd:nonNegativeInteger'

    def kind():
        return f"type:{rng.choice(TYPES).upper()}"

    def below(depth=0):
        return rng.choice(
            [kind] * (1 + 8 * depth)
            + [
                lambda: f"[ owl:intersectionOf ({below(depth + 1)} {below(depth + 1)}) ]",
                lambda: f"[ owl:unionOf ({below(depth + 1)} {below(depth + 1)}) ]",
                lambda: f"[ owl:oneOf ({thing()} {thing()}) ]",
                lambda: on(f"owl:someValuesFrom {below(depth + 1)}"),
                lambda: on("owl:someValuesFrom owl:Thing"),
                lambda: on(f"owl:hasValue {value()}"),
            ]
        )()

    def above(depth=0):
        return rng.choice(
            [kind] * (3 + 8 * depth)
            + [
                lambda: f"[ owl:intersectionOf ({above(depth + 1)} {above(depth + 1)}) ]",
                lambda: f"[ owl:complementOf {below(depth + 1)} ]",
                lambda: on(f"owl:allValuesFrom {above(depth + 1)}"),
                lambda: on(f"owl:hasValue {value()}"),
                lambda: on(f"owl:maxCardinality {most()}"),
                lambda: on(f"owl:maxQualifiedCardinality {most()}", f"owl:onClass {below(1)}"),
            ]
        )()

    def several(make, least=2):
        return " ".join(make() for _ in range(rng.randint(least, 3)))

    traits = ["Transitive"] * 3 + [
        "Symmetric",
        "Functional",
        "InverseFunctional",
        "Irreflexive",
        "Asymmetric",
    ]
    shapes = [
        *[lambda: f"{below()} rdfs:subClassOf {above()}"] * 6,
        *[lambda: f"{named()} a owl:{rng.choice(traits)}Property"] * 5,
        *[lambda: f"{named()} owl:propertyChainAxiom ({several(role)})"] * 2,
        lambda: f"{kind()} owl:equivalentClass {below()}",
        lambda: f"{role()} rdfs:subPropertyOf {role()}",
        lambda: f"{named()} owl:equivalentProperty {role()}",
        lambda: f"{named()} owl:inverseOf {named()}",
        lambda: f"{role()} rdfs:domain {above()}",
        lambda: f"{role()} rdfs:range {above()}",
        lambda: f"{below(1)} owl:hasKey ({several(named, 1)})",
        lambda: f"{thing()} owl:sameAs {thing()}",
        lambda: f"{thing()} {named()} {value()}",
        lambda: f"{thing()} a {above()}",
        lambda: rng.choice(failing)(),
        lambda: rng.choice(failing)(),
    ]
    # owlrl never looks at the last member of the lists of differences and of disjoint properties.
    failing = [
        lambda: f"{below()} owl:disjointWith {kind()}",
        lambda: f"[] a owl:AllDisjointClasses ; owl:members ({several(kind)})",
        lambda: f"{named()} owl:propertyDisjointWith {role()}",
        lambda: f"[] a owl:AllDisjointProperties ; owl:members ({several(named)} ex:last)",
        lambda: f"{thing()} owl:differentFrom {thing()}",
        lambda: (
            f"[] a owl:AllDifferent ; owl:members (note:n0 note:n{rng.randint(1, 4)} ex:outsider ex:last)"
        ),
        lambda: f"{below()} rdfs:subClassOf owl:Nothing",
        lambda: (
            f"[] owl:sourceIndividual {thing()} ; owl:assertionProperty {named()} ; owl:targetIndividual {thing()}"
        ),
    ]
    return PROLOGUE + "".join(f"{rng.choice(shapes)()} .\n" for _ in range(count))


def random_vault(rng, rules=0):
    ontology = {
        "node_types": TYPES,
        "edges": {name: {} for name in EDGES},
        "prefixes": {"ex": PREFIXES["ex"]},
    }
    return {
        **{f"{name}.md": random_note(rng, name) for name in NOTES},
        **{f"rules/r{OWN_RULES.index(text)}.rq": text for text in rng.sample(OWN_RULES, rules)},
        "edge-ontology.yaml": json.dumps(ontology),
        "axioms.ttl": random_axioms(rng, rng.randint(3, 9)),
        "kg2rdf.toml": 'axioms = ["axioms.ttl"]\n' + 'rules = ["rules/*.rq"]\n' * bool(rules),
    }


def close_with_owlrl(graph):
    """Plain owlrl, but for keys, which follow the standard's table. Returns whether it found an inconsistency."""
    keys = [(kind, list(graph.items(key))) for kind, key in graph.subject_objects(OWL.hasKey)]
    graph.remove((None, OWL.hasKey, None))
    semantics = owlrl.OWLRL_Semantics(graph, False, False)
    semantics.post_process = lambda: None
    while True:
        semantics.closure()
        same = {
            (x, OWL.sameAs, y)
            for kind, key in keys
            for x, y in combinations(graph.subjects(RDF.type, kind), 2)
            if all(set(graph.objects(x, p)) & set(graph.objects(y, p)) for p in key)
        }
        if all(triple in graph for triple in same):
            return (None, RDF.type, ERRNS.ErrorMessage) in graph
        graph += same


def literals_made_the_same(graph):
    pairs = graph.subject_objects(OWL.sameAs)
    return [(a, b) for a, b in pairs if a != b and isinstance(a, rdflib.Literal)]
