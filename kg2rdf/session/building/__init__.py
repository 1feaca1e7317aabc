"""Fills a store from the notes: all of them at first, and then only those that changed."""
