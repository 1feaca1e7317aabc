"""Runs a user's query in a process that can be killed. For the product's own servers; not public."""
