"""The short notation for records, which a person can type during play."""
