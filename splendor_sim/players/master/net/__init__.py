"""The value net: its arithmetic, the features that it reads, and its weights."""
