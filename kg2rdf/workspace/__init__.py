"""Keeps a dataset, its inferences and its findings in step with the files of a vault."""
