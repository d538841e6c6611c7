"""Which of a strategy's rules do the work."""
