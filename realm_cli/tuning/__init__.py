"""Fitting the learned parts. Only those of the search hops need torch."""
