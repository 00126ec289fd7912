"""From a passage that was found to those that it leads to."""
