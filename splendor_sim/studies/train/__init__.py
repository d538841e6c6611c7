"""Training the learned player."""
