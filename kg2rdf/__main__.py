"""`python -m kg2rdf` runs the command line."""

from kg2rdf.cli.main import main

main()
