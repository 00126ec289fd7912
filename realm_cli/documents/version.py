"""Raise this when a file would be read into other passages than before: the store then reads files again."""

READER_VERSION = 5
