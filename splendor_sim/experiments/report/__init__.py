"""The results of experiment files, in words, tables and charts."""
