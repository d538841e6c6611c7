"""Weighing moves by what follows them."""
