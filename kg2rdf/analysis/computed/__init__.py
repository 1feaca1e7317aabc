"""What SPARQL cannot compute: a query selects the input, and the result goes back into a query."""
