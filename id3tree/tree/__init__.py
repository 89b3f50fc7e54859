"""The fitted tree: its structure, its conditions, its decision rule, and prediction."""
