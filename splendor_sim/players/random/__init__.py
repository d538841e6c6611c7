"""The player that chooses at random."""
