"""How well a tree predicts."""
