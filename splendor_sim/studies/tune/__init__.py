"""Fitting a rule list's parameters."""
