"""Language models that run in a server of the user's."""
