"""Turns the user's tables, labels and weights into typed arrays, and refuses what it cannot."""
