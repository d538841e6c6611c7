"""Splendor with modules or card powers. The printed game compiles none of this."""
