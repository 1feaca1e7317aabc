"""Names the cause of a syntax error. Nothing here runs until an engine has refused a query."""
