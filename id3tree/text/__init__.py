"""A tree in words: numbers, branch labels, the printed tree, and pages of text."""
