"""When to pause, and what a pause brings. None of it needs token probabilities."""
