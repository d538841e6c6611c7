"""Games as people write them down: positions, records, and moves in words."""
