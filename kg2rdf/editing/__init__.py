"""Edits notes by source position, so that only the bytes that must change do."""
