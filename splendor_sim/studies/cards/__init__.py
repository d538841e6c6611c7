"""What each card, noble or royal is worth."""
