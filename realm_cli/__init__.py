"""Answer questions over a folder of documents with a local model that pauses to search."""
