"""What the learned player knows about Splendor's modules and card powers."""
