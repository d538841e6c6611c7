"""Which of two strategies is better."""
