"""Says why a query found nothing, or missed rows, where the graph can tell."""
