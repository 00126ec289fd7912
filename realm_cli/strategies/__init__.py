"""The ways of answering a question that `--strategy` chooses from."""
