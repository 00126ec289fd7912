"""Sentences, words, numbers and dates. Every English word list is here."""
