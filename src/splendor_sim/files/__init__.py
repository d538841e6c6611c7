"""Reading text, TOML and CSV files as people really save them."""
