"""A tree as rules, SQL, Python or JSON."""
