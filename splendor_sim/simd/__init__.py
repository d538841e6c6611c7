"""Vectors of 64 games, and the compiler that turns kernels over them into machine code."""
