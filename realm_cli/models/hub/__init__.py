"""The catalogue of models, and their download and conversion."""
