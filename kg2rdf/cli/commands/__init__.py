"""A module of commands for each feature. `cli/main.py` lists them, and imports only the one that runs."""
