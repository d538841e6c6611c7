"""Every kind of player, behind one contract, and the matches between them."""
