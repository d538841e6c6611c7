"""`master`: a value net that learns by self-play, and a search that uses it."""
