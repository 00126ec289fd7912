"""The ways in which a model writes its steps."""
