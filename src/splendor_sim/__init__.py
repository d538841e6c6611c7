"""Monte Carlo studies of Splendor and Splendor Duel."""
