"""Keeps a vault's graph in step with its files and runs jobs on it. `Vault` is its public face."""
