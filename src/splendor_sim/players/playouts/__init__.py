"""The `search` player, which weighs moves by playing games out."""
