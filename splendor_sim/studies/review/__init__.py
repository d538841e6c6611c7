"""Where games were lost, by the learned player's judgement."""
