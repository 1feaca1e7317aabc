# An invented family, pieced together from records that name some people twice. axioms.ttl has what YAML cannot say.
version: 1
node_types:
  person:
    match: {folder: people}
    disjoint_with: [place]
    fields:
      born: {kind: integer, description: The year.}
      baptism: {kind: text, description: The entry in the parish register.}
  woman: {parents: [person], disjoint_with: [man]}
  man: {parents: [person]}
  weaver: {parents: [person]}
  freeholder: {parents: [person], description: "Holds a right to the common, which passes to every child."}
  place: {match: {folder: places}}
  # No note states these. They follow from the axioms.
  parent: {parents: [person]}
  mother: {parents: [parent, woman]}
  islander: {parents: [person]}
  miller: {parents: [person]}
  artisan: {parents: [person]}
edges:
  parent_of: {inverse: child_of, subproperty_of: ancestor_of, asymmetric: true, disjoint_with: [spouse_of]}
  child_of: {inverse: parent_of}
  has_mother: {inverse: parent_of, subproperty_of: child_of}
  has_father: {inverse: parent_of, subproperty_of: child_of}
  spouse_of: {inverse: spouse_of, symmetric: true}
  sibling_of: {inverse: sibling_of, symmetric: true}
  ancestor_of: {inverse: descendant_of, transitive: true}
  descendant_of: {inverse: ancestor_of}
  grandparent_of: {inverse: grandchild_of, chain: [parent_of, parent_of]}
  grandchild_of: {inverse: grandparent_of}
  aunt_or_uncle_of: {inverse: niece_or_nephew_of, chain: [sibling_of, parent_of]}
  niece_or_nephew_of: {inverse: aunt_or_uncle_of}
  elder_sibling_of: {inverse: younger_sibling_of, description: From rules/elder-sibling.rq.}
  younger_sibling_of: {inverse: elder_sibling_of}
  born_in: {inverse: birthplace_of}
  birthplace_of: {inverse: born_in}
  built_mill: {inverse: mill_built_by}
  mill_built_by: {inverse: built_mill}
