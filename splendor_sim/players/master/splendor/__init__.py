"""What the learned player knows about Splendor."""
