"""Ways to look at a tree: text, pictures, worksheets, charts and the report."""
