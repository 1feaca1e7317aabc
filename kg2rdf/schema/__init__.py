"""Drafts a vault's schema, from its notes or from another schema language, and says what the notes use."""
