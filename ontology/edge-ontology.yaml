# The node types, edge types and field values that a vault may use.
# An edge reads from the note that it is written in to its target.
# After a change, raise `version`, add to `changelog`, and run `kg2rdf ontology check`.
version: 2

node_types:
  person:
    description: A human being.
    broader: schema:Person
  org:
    description: A company, institution or other body.
    broader: schema:Organization
  project:
    description: An undertaking with a goal.
    broader: schema:Project
  concept:
    description: An idea or a subject.
    equivalent: skos:Concept
  work:
    description: A book, film, piece of music or other creation.
    broader: schema:CreativeWork
  place:
    description: Somewhere that things are.
    broader: schema:Place
  event:
    description: Something that happened at a time.
    broader: schema:Event
  artifact:
    description: A made thing, such as a tool or a program.
  source:
    description: Where a piece of knowledge came from.
  claim:
    description: A statement that may be true or false.
    broader: schema:Claim
  paper:
    description: A scholarly article.
    broader: schema:ScholarlyArticle
  method:
    description: A way of doing something.
  metric:
    description: A way of scoring or measuring.
  dataset:
    description: A body of data.
    broader: schema:Dataset
  model:
    description: A trained or formal model.
  term:
    description: A word with its definition.
    broader: schema:DefinedTerm
  mechanism:
    description: A claim that a cause bears on an effect, with a polarity.
  gap:
    description: A question that nothing yet answers.
  experiment:
    description: A trial that was designed to answer a question.

edges:
  related_to:
    description: Is connected with the target in a way that no stronger edge names.
    inverse: related_to
    broader: skos:related
  similar_to:
    description: Resembles the target.
    inverse: similar_to
  different_from:
    description: Is distinct from the target, though the two could be confused.
    inverse: different_from
    irreflexive: true
  part_of:
    description: Is one part of the target.
    inverse: has_part
    aliases: [has_part_of]
    transitive: true
    acyclic: true
    equivalent: dcterms:isPartOf
  has_part:
    description: Has the target as one of its parts.
    inverse: part_of
    equivalent: dcterms:hasPart
  contains:
    description: Is where the target is.
    inverse: located_in
  located_in:
    description: Is inside the target.
    inverse: contains
    aliases: [based_in]
    transitive: true
    acyclic: true
  adjacent_to:
    description: Lies next to the target.
    inverse: adjacent_to
  causes:
    description: Brings the target about.
    inverse: caused_by
  caused_by:
    description: Is brought about by the target.
    inverse: causes
  enables:
    description: Makes the target possible.
    inverse: enabled_by
  enabled_by:
    description: Is made possible by the target.
    inverse: enables
  prevents:
    description: Stops the target from happening.
    inverse: prevented_by
  prevented_by:
    description: Is stopped by the target.
    inverse: prevents
  requires:
    description: Cannot do without the target.
    inverse: required_by
    broader: dcterms:requires
  required_by:
    description: Is something that the target cannot do without.
    inverse: requires
  produces:
    description: Has the target as its output.
    inverse: produced_by
  produced_by:
    description: Is an output of the target.
    inverse: produces
    aliases: [created_by]
  used_for:
    description: Serves the target as a means.
    inverse: uses
  uses:
    description: Employs the target as a means.
    inverse: used_by
    aliases: [utilizes]
  used_by:
    description: Is employed by the target.
    inverse: uses
  before:
    description: Comes earlier than the target.
    inverse: after
    transitive: true
    acyclic: true
  after:
    description: Comes later than the target.
    inverse: before
  during:
    description: Falls within the time of the target.
    inverse: during
    symmetric: false
  authored_by:
    description: Was written by the target.
    inverse: authored
    broader: dcterms:creator
  authored:
    description: Wrote the target.
    inverse: authored_by
  contributed_to:
    description: Had a hand in the target.
    inverse: has_contributor
  has_contributor:
    description: Owes a share of the work to the target.
    inverse: contributed_to
    broader: dcterms:contributor
  derived_from:
    description: Was developed out of the target.
    inverse: source_of
    transitive: true
    acyclic: true
    broader: prov:wasDerivedFrom
  source_of:
    description: Is what the target was developed out of.
    inverse: derived_from
  cited_by:
    description: Is among the target's references.
    inverse: cites
  cites:
    description: Has the target among its references.
    inverse: cited_by
    equivalent: cito:cites
  inspired_by:
    description: Took its idea from the target.
    inverse: inspired
  inspired:
    description: Gave the target its idea.
    inverse: inspired_by
  influenced_by:
    description: Was shaped by the target.
    inverse: influenced
    broader: prov:wasInfluencedBy
  influenced:
    description: Shaped the target.
    inverse: influenced_by
  explains:
    description: Accounts for the target.
    inverse: explained_by
  explained_by:
    description: Is accounted for by the target.
    inverse: explains
  critiques:
    description: Weighs the target's faults.
    inverse: critiqued_by
    broader: cito:critiques
  critiqued_by:
    description: Has its faults weighed by the target.
    inverse: critiques
  opposes:
    description: Stands against the target.
    inverse: opposed_by
    aliases: [opposed]
  opposed_by:
    description: Has the target standing against it.
    inverse: opposes
  supports:
    description: Is a reason to believe the target.
    inverse: supported_by
    broader: cito:supports
  supported_by:
    description: Rests on the target as evidence.
    inverse: supports
  parent_of:
    description: Is a parent of the target.
    inverse: child_of
    acyclic: true
    broader: schema:children
  child_of:
    description: Is a child of the target.
    inverse: parent_of
    broader: schema:parent
  father_of:
    description: Is the target's father.
    inverse: child_of
    subproperty_of: parent_of
  mother_of:
    description: Is the target's mother.
    inverse: child_of
    subproperty_of: parent_of
  son_of:
    description: Is the target's son.
    inverse: parent_of
    subproperty_of: child_of
  daughter_of:
    description: Is the target's daughter.
    inverse: parent_of
    subproperty_of: child_of
  sibling_of:
    description: Shares a parent with the target.
    inverse: sibling_of
    aliases: [brother_of, sister_of]
    irreflexive: true
    broader: schema:sibling
  spouse_of:
    description: Is or was married to the target.
    inverse: spouse_of
    aliases: [married_to]
    irreflexive: true
    broader: schema:spouse
  worked_at:
    description: Held a post at the target.
    inverse: employed
    aliases: [work_at, employed_by, taught_at, served_at]
  employed:
    description: Gave the target a post.
    inverse: worked_at
  founded:
    description: Set the target up.
    inverse: founded_by
    aliases: [established]
  founded_by:
    description: Was set up by the target.
    inverse: founded
    aliases: [established_by]
    broader: schema:founder
  led:
    description: Was at the head of the target.
    inverse: led_by
  led_by:
    description: Had the target at its head.
    inverse: led
  member_of:
    description: Belongs to the target, a group.
    inverse: has_member
    broader: schema:memberOf
  has_member:
    description: Counts the target among its members.
    inverse: member_of
  affiliated_with:
    description: Has a formal tie to the target.
    inverse: affiliated_with
  reports_to:
    description: Answers to the target.
    inverse: supervises
  supervises:
    description: Oversees the target.
    inverse: reports_to
  born_in:
    description: Was born at the target.
    inverse: birthplace_of
    domain: person
    range: place
    broader: schema:birthPlace
  birthplace_of:
    description: Is where the target was born.
    inverse: born_in
  died_in:
    description: Died at the target.
    inverse: deathplace_of
    domain: person
    range: place
    broader: schema:deathPlace
  deathplace_of:
    description: Is where the target died.
    inverse: died_in
  studied_at:
    description: Was a student at the target.
    inverse: educated
    broader: schema:alumniOf
  educated:
    description: Had the target as a student.
    inverse: studied_at
  applied_to:
    description: Is put to work on the target.
    inverse: application_of
    aliases: [applies_to, applied_in]
  application_of:
    description: Is a case of the target put to work.
    inverse: applied_to
  has_property:
    description: Has the target as a quality.
    inverse: property_of
  property_of:
    description: Is a quality of the target.
    inverse: has_property
  has_component:
    description: Is built with the target as a working piece.
    inverse: component_of
  component_of:
    description: Is a working piece of the target.
    inverse: has_component
  has_variation:
    description: Has the target as a variant.
    inverse: variation_of
  variation_of:
    description: Is a variant of the target.
    inverse: has_variation
  has_algorithm:
    description: Can be computed by the target.
    inverse: algorithm_for
  algorithm_for:
    description: Is a way to compute the target.
    inverse: has_algorithm
  proposes:
    description: Puts the target forward.
    inverse: proposed_by
    aliases: [introduces]
  proposed_by:
    description: Was put forward by the target.
    inverse: proposes
  evaluates_on:
    description: Is assessed against the target, a data set or benchmark.
    inverse: evaluation_set_for
    aliases: [evaluated_on, benchmarks_on]
  evaluation_set_for:
    description: Is what the target is assessed against.
    inverse: evaluates_on
  measures:
    description: Puts a number on the target.
    inverse: measured_by
    aliases: [reports_metric]
  measured_by:
    description: Is given a number by the target.
    inverse: measures
  studies:
    description: Has the target as its subject.
    inverse: studied_by
    aliases: [investigates]
  studied_by:
    description: Is the subject of the target.
    inverse: studies
  tests:
    description: Puts the target to a trial.
    inverse: tested_by
    aliases: [addresses_gap]
  tested_by:
    description: Is put to a trial by the target.
    inverse: tests
  builds_on:
    description: Takes the target as its starting point.
    inverse: built_on_by
    aliases: [informed_by]
  built_on_by:
    description: Is the target's starting point.
    inverse: builds_on
  supersedes:
    description: Takes the target's place.
    inverse: superseded_by
    aliases: [replaces]
    broader: dcterms:replaces
  superseded_by:
    description: Has given its place to the target.
    inverse: supersedes
    aliases: [replaced_by]
  contradicts:
    description: Cannot be true together with the target.
    inverse: contradicted_by
    aliases: [refutes, conflicts_with]
    irreflexive: true
  contradicted_by:
    description: Is denied by the target.
    inverse: contradicts

field_vocabularies:
  mechanism:
    polarity:
      description: How the cause bears on the effect.
      severity: ERROR
      required: true
      values:
        increases: The cause raises the effect.
        decreases: The cause lowers the effect.
        enables: Without the cause, the effect could not occur.
        prevents: With the cause, the effect does not occur.
        mediates: Something else reaches the effect by way of the cause.
        causes: The effect follows from the cause.
        modulates: The cause raises or lowers the effect, as circumstances decide.
        trades_off: More of the cause is paid for in the effect.
        redistributes: The cause shifts the effect about and leaves its total alone.
        limits: The cause sets a ceiling on the effect.
        complicates: The cause makes the effect harder to interpret.
        decouples: The effect turns out not to depend on the cause.
        explains: The cause is the reason why the effect is seen.
      opposes:
        increases: [decreases, limits]
        prevents: [enables, causes]
        decouples: ["*"]
    coefficient:
      description: How large the effect is.
      severity: ERROR
      type: number
      requires: [coefficient_source]

# For the keys under kg. A fault in a `type` or `requires` is an error only with profile = "knowledge-graph".
kg_field_rules:
  valid_from: {type: date, severity: ERROR}
  valid_until: {type: date, severity: ERROR}
  recorded_at: {type: date, severity: ERROR}
  superseded_at: {type: date, severity: ERROR}

# Under a key that is one of these words, or ends in one, a value such as 1.10 or +4412 is text and not a number.
identifiers: [id, uid, uuid, key, code, ref, hash, sha, commit, version, ver, release, revision, edition, build,
  arxiv, doi, isbn, issn, pmid, orcid, section, chapter, paragraph, verse, clause, figure, episode,
  zip, postcode, phone, telephone, tel, mobile, fax, dewey, sku, serial]

changelog:
  - version: 2
    date: "2026-12-25"
    description: The names, inverses and aliases of ProfSynapse's version 2, with rules and mappings.
