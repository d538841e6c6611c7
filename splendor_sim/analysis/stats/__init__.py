"""Statistical methods. They take counts, and know nothing of games or files."""
