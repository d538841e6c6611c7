"""The strategy language: expressions, strategy files and the words that they can use."""
