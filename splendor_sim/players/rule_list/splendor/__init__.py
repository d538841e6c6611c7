"""How a rule list plays Splendor."""
