"""The player that follows a strategy file's rules."""
