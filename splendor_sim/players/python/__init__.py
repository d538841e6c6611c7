"""Players that users write in Python."""
