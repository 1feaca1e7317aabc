"""The Vault class and what its methods return."""
