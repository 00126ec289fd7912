"""Fitting the learned parts. Needs torch, and is never imported by a search."""
