"""How a rule list plays Splendor's modules and card powers."""
