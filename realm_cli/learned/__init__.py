"""Fitted weights: their form, their loading, and those that ship with realm."""
