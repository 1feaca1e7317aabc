"""The OWL vocabulary and the SHACL shapes of a public export, fitted to its data."""
