"""The public functions, which `splendor_sim` re-exports and the commands call."""
