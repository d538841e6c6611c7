"""Documents and charts, and their text, Markdown, CSV, JSON and HTML."""
