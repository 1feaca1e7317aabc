"""`ontology import`, from OWL, RDFS and SHACL."""

from pathlib import Path

import pytest
import rdflib

from kg2rdf import Vault
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.core.ontology.owl import turtle_prologue
from kg2rdf.core.ontology.reader import read_ontology
from kg2rdf.schema.importer import import_schema
from tests.support import write_files

EX = "http://example.org/"
PROLOGUE = f"{turtle_prologue()}@prefix : <{EX}> .\n"
LIBRARY = """
:Work a owl:Class ; rdfs:subClassOf schema:CreativeWork ; owl:disjointWith :Writer .
:Writer a owl:Class ; rdfs:comment "Someone."@en, "Jemand."@de .
:Book rdfs:subClassOf :Work, [ a owl:Restriction ; owl:onProperty :pennedBy ; owl:cardinality 1 ] .
:pennedBy a owl:ObjectProperty ; rdfs:domain :Work ; rdfs:range :Writer ; owl:inverseOf :penned .
:sequelOf a owl:TransitiveProperty ; rdfs:subPropertyOf :akinTo, dcterms:relation .
:akinTo a owl:SymmetricProperty .
:pageCount a owl:DatatypeProperty ; rdfs:domain :Book ; rdfs:range xsd:positiveInteger .
"""


@pytest.fixture
def imported(tmp_path):
    def run(turtle, name="o.ttl"):
        write_files(tmp_path, {name: PROLOGUE + turtle if name == "o.ttl" else turtle})
        result = import_schema(tmp_path / name)
        ontology = read_ontology(Path("edge-ontology.yaml"), result.text)
        assert ontology.problems == ()
        return ontology, {f"{loss.effect} {loss.construct}" for loss in result.not_carried_over}

    return run


@pytest.mark.parametrize("syntax", ["turtle", "xml", "json-ld", "nt"])
def test_owl_in_any_syntax(imported, syntax):
    ontology, lost = imported(rdflib.Graph().parse(data=PROLOGUE + LIBRARY).serialize(format=syntax), "o.txt")
    book, edges = ontology.node_types["book"], ontology.edges
    assert (book.parents, book.equivalent) == (("work",), (f"{EX}Book",))
    assert ontology.node_types["writer"].description == "Someone."
    assert (book.fields["penned_by"].required, book.fields["penned_by"].many) == (True, False)
    assert (book.fields["page_count"].min, book.fields["page_count"].aliases) == ("1", ("pageCount",))
    assert (edges["penned"].inverse, edges["penned_by"].range) == ("penned_by", ("writer",))
    assert edges["sequel_of"].transitive and edges["akin_to"].symmetric
    assert edges["sequel_of"].subproperty_of == ("akin_to",)
    assert edges["sequel_of"].broader == ("http://purl.org/dc/terms/relation",)
    stricter = {f"stricter {term}" for term in ("rdfs:domain", "rdfs:range", "owl:cardinality")}
    assert ontology.node_types["work"].disjoint_with == ("writer",)
    assert lost == stricter | {"unused rdfs:comment"}


def test_chains_and_disjoint_edges_are_kept_whole_or_reported(imported):
    family = """
    :parentOf a owl:AsymmetricProperty ; owl:propertyDisjointWith :elderOf .
    :elderOf a owl:ObjectProperty ; owl:propertyChainAxiom (:parentOf :parentOf), (:parentOf :elderOf) .
    """
    ontology, lost = imported(family)
    parent, elder = ontology.edges["parent_of"], ontology.edges["elder_of"]
    assert (parent.asymmetric, parent.disjoint_with, lost) == (True, ("elder_of",), set())
    assert set(elder.chain) == {("parent_of", "parent_of"), ("parent_of", "elder_of")}
    ontology, lost = imported(
        family.replace("(:parentOf :elderOf)", "(:parentOf [owl:inverseOf :parentOf] :elderOf)")
    )
    assert len(ontology.edges["elder_of"].chain) == 1 and lost == {"looser owl:propertyChainAxiom"}


def test_the_result_checks_notes_and_maps_them_back(make_vault):
    notes = {
        "Ann.md": "type: writer",
        "good.md": 'type: Book\npennedBy: "[[Ann]]"\npageCount: 3',
        "bare.md": "type: book\npage_count: 0",
    }
    root = make_vault(
        {name: f"---\n{text}\n---\n" for name, text in notes.items()} | {"o.ttl": PROLOGUE + LIBRARY}
    )
    import_schema(root / "o.ttl", output=root / "edge-ontology.yaml")
    vault = Vault(root, cache=False)
    assert sorted((f.path, f.code) for f in vault.validate()) == [("bare.md", "KG600"), ("bare.md", "KG603")]
    assert len(vault.query(f"SELECT * {{ ?who <{EX}penned> [ a <{EX}Work> ] }}")) == 1


def test_schema_org_hints(imported):
    ontology, lost = imported("""
        schema:Text a rdfs:Class . schema:Film a rdfs:Class . schema:Show a rdfs:Class .
        schema:star schema:domainIncludes schema:Film, schema:Show ; schema:rangeIncludes schema:Film .
        schema:genre schema:domainIncludes schema:Film ; schema:rangeIncludes schema:Text, schema:Show .""")
    assert ontology.node_types["show"].fields["star"].to == ("film",)
    assert (ontology.node_types["film"].fields["genre"].kind, ontology.edges["star"].domain) == ("", ())
    assert "text" not in ontology.node_types
    assert {"stricter schema:rangeIncludes", "looser schema:rangeIncludes"} <= lost


@pytest.mark.parametrize(
    ("constraints", "keys", "lost"),
    [
        ("sh:minCount 1 ; sh:maxCount 1", {"required": True, "many": False}, ""),
        ("sh:minCount 0 ; sh:maxCount 3", {"required": False, "many": True}, "looser sh:maxCount"),
        ("sh:datatype xsd:date ; sh:minInclusive '2001-01-01'^^xsd:date", {"min": "2001-01-01"}, ""),
        ("sh:maxExclusive 5", {"kind": "number", "max": "5"}, "looser sh:maxExclusive"),
        ("sh:datatype xsd:string ; sh:minInclusive 'a'", {"min": ""}, "looser min"),
        ("sh:in ( 'a' 'b' ) ; sh:severity sh:Info", {"values": ("a", "b"), "severity": "WARN"}, ""),
        ("sh:datatype xsd:unsignedByte", {"min": "0", "max": "255"}, ""),
        ("sh:datatype xsd:short ; sh:minInclusive 3", {"min": "3", "max": "32767"}, ""),
        ("sh:minInclusive 'P9D'^^xsd:duration, 'P10D'^^xsd:duration", {"kind": "duration"}, "looser min"),
        ("sh:class :A, :B", {"to": ("b",)}, "looser to"),
        ("sh:class :A ] , [ sh:path :x ; sh:class :B", {"to": ("b",)}, "looser to"),
        ("sh:class :A ; sh:or ( [ sh:class :A ] [ sh:class :B ] )", {"to": ("a",)}, ""),
        ("sh:in ( :a :b )", {"values": ()}, "looser sh:in"),
        ("sh:pattern '^a' ; sh:flags 'i'", {"pattern": ""}, "looser sh:pattern,looser sh:flags"),
        ("sh:or ( [ sh:class :A ] [ sh:class :B ] ) ; sh:nodeKind sh:IRI", {"to": ("a", "b")}, ""),
        ("sh:or ( [ sh:class :A ] [ sh:minLength 1 ] )", {"kind": ""}, "looser sh:or"),
        ("sh:hasValue 'a' ; sh:maxCount 1", {"required": True, "values": ("a",)}, ""),
        ("sh:hasValue 'a'", {"required": True, "values": ()}, "looser sh:hasValue"),
        ("sh:node [ sh:property [ sh:path :y ] ]", {"kind": "mapping"}, "stricter sh:node"),
        ("sh:node :S", {"kind": "link", "to": ()}, "looser sh:node"),
    ],
)
def test_a_property_shape_becomes_a_rule(imported, constraints, keys, lost):
    ontology, losses = imported(
        f":S a sh:NodeShape ; sh:targetClass :A ; sh:property [ sh:path :x ; {constraints} ] ."
    )
    rule = ontology.node_types["a"].fields["x"]
    assert ({key: getattr(rule, key) for key in keys}, losses) == (keys, set(filter(None, lost.split(","))))


def test_shapes_that_are_no_rules_add_none(imported):
    ontology, lost = imported("""
        :Off sh:targetClass :A ; sh:deactivated true ; sh:property [ sh:path :x ; sh:minCount 1 ] .
        :One sh:targetNode :a ; sh:property [ sh:path :x ; sh:minCount 1 ] .
        :S sh:targetClass :A ; sh:not [ sh:property [ sh:path :x ; sh:minCount 1 ] ] ;
           sh:property [ sh:path [ sh:inversePath :x ] ; sh:minCount 1 ] .""")
    assert list(ontology.all_fields()) == []
    assert {"unused sh:deactivated", "looser sh:targetNode", "looser sh:not", "looser sh:path"} <= lost


def test_a_subtype_keeps_its_parents_limits_and_a_nested_shape_its_severity(imported):
    ontology, _ = imported("""
        :B rdfs:subClassOf :A .
        :SA sh:targetClass :A ; sh:property [ sh:path :x ; sh:maxCount 1 ; sh:maxInclusive 5 ] .
        :SB sh:targetClass :B ; sh:property [ sh:path :x ; sh:maxInclusive 10 ] ,
            [ sh:path :m ; sh:severity sh:Warning ; sh:node [ sh:property [ sh:path :y ; sh:minCount 1 ] ] ] .
        :DueShape sh:targetSubjectsOf :dueOn ; sh:closed true .""")
    fields, due = ontology.node_types["b"].fields, ontology.node_types["due"]
    assert (fields["x"].many, fields["x"].max, fields["m"].fields["y"].severity) == (False, "5", "WARN")
    assert (due.match[0].has, due.closed) == (("due_on", "dueOn"), True)


def test_a_subtype_narrows_one_of_several_classes(imported):
    ontology, lost = imported("""
        :B rdfs:subClassOf :A . :Poet rdfs:subClassOf :Agent .
        :SA sh:targetClass :A ; sh:property [ sh:path :x ; sh:or ( [ sh:class :Agent ] [ sh:class :Site ] ) ] .
        :SB sh:targetClass :B ; sh:property [ sh:path :x ; sh:or ( [ sh:class :Poet ] [ sh:class :Site ] ) ] .""")
    assert (ontology.node_types["b"].fields["x"].to, lost) == (("poet", "site"), set())


@pytest.mark.parametrize(("outer", "inner"), [("Warning", "Violation"), ("Violation", "Warning")])
def test_a_fault_has_the_severity_of_the_shape_that_reports_it(imported, outer, inner):
    ontology, lost = imported(f"""
        :S sh:targetClass :A ; sh:severity sh:{outer} ; sh:property [ sh:path :own ; sh:minCount 1 ] ;
           sh:node [ sh:property [ sh:path :x ; sh:minCount 1 ; sh:severity sh:{inner} ] ] .""")
    fields = ontology.node_types["a"].fields
    assert (fields["own"].severity, fields["x"].severity) == (
        "ERROR",
        "WARN" if outer == "Warning" else "ERROR",
    )
    assert not lost


def test_equivalent_classes_do_not_share_rules_in_silence(imported):
    assert imported(":A a owl:Class ; owl:equivalentClass :B . :B a owl:Class .")[1] == {
        "looser owl:equivalentClass"
    }
    assert not imported(":A a owl:Class ; owl:equivalentClass schema:Book .")[1]


def test_names(imported):
    ontology, lost = imported("""
        :BFO_0000050 a owl:ObjectProperty ; rdfs:label "part of" . :type a rdf:Property . :作者 a owl:ObjectProperty .
        :Thing1 a owl:Class . schema:Thing1 a owl:Class . <#Local> a owl:Class . :o owl:imports :other .""")
    assert list(ontology.node_types) == ["thing1", "thing1_2", "local"]
    assert ontology.node_types["local"].equivalent == ()
    assert {name: rule.aliases for name, rule in ontology.fields.items()} == {
        "part_of": ("part of",),
        "type_2": (),
        "property": ("作者",),
    }
    assert not ontology.edges["part_of"].transitive, "the shipped edge of that name must not lend its rules"
    assert lost == {"unused name", "unused IRI", "looser owl:imports"}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("o.ttl", ":a :b :c .", "no class"),
        ("o.ttl", ":a :b", r"o.ttl:\d+: .*not valid Turtle"),
        ("o.json", '{"@context": "context.jsonld", "@id": "a"}', "nothing is fetched"),
    ],
)
def test_bad_input_is_named(imported, name, text, message):
    with pytest.raises(Kg2rdfError, match=message):
        imported(text, name)


def test_an_acronym_stays_whole(imported):
    names = {"PhDStudent": "phd_student", "MScThesis": "msc_thesis", "KnownURLs": "known_urls"}
    names |= {"MyURLList": "my_url_list", "IsAPart": "is_a_part", "PlanB": "plan_b"}
    ontology, _ = imported(" ".join(f":{name} a owl:Class ." for name in names))
    assert set(ontology.node_types) >= set(names.values())


def test_tags_and_aliases_are_the_notes_own(tmp_path):
    shape = """:S a sh:NodeShape ; sh:targetClass :Post ; sh:property
        [ sh:path :tags ; sh:minCount 1 ; sh:datatype xsd:string ], [ sh:path :aliases ; sh:minCount 1 ] ."""
    notes = {"A.md": "---\ntype: post\ntags: [a, b]\naliases: c\n---\n", "B.md": "---\ntype: post\n---\n"}
    write_files(tmp_path, {"o.ttl": PROLOGUE + shape} | notes)
    import_schema(tmp_path / "o.ttl", output=tmp_path / "edge-ontology.yaml")
    assert [(f.path, f.code) for f in Vault(tmp_path, cache=False).validate()] == [("B.md", "KG600")] * 2
