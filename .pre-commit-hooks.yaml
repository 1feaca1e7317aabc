# For https://pre-commit.com. If the vault is a subfolder of the repository, add `args: [--root, FOLDER]`.
- id: kg2rdf
  name: kg2rdf
  description: Validate the staged notes against the whole staged vault.
  entry: kg2rdf hook pre-commit
  language: python
  files: (?i)\.md$
  # Deleting a note or editing the ontology can break other notes, and passes no file name.
  always_run: true
  require_serial: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
