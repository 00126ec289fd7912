"""The loop that reasons, pauses, searches and cites."""
