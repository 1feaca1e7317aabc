"""What every stage needs: errors, settings, text, files and RDF terms."""
