"""The expressions of strategy files: parsed, compiled to instructions, run over lanes."""
