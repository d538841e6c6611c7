"""Reading text, TOML files and tables as people really save them."""
