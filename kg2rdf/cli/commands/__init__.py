"""A module per command, named after it, each with a Typer `app`. Only the one that runs is imported."""
