"""Numba and LLVM at work. Only the child process that compiles an engine imports this."""
