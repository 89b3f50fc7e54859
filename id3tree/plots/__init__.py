"""The picture of a tree, and charts."""
