"""One reader a format. Each module has `read(path)`, which gives the document's sections."""
