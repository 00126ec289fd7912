"""What is measured of a step. None of it needs token probabilities."""
