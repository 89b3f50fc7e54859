"""Plumbing that knows nothing of trees: array types, messages, limits, files and threads."""
