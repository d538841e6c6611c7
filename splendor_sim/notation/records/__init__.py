"""Game records: writing them, reading them and checking them against the rules."""
