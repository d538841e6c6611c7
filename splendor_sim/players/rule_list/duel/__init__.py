"""How a rule list plays Splendor Duel."""
