"""Says why a query found nothing, where the graph can tell."""
