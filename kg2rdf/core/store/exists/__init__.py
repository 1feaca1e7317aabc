"""Makes an EXISTS with several patterns quick, with the same answer. `rewrite.py` says why and how."""
