"""Players that run a user's own code: batched strategies, plain bots and programs."""
