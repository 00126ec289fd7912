"""The small models that embed, rerank and check."""
