"""The features, actions and choices that each game offers to strategy files."""
