"""A table between turns: as plain data, in a lane of the engine, and as a file."""
