"""Games that people play: a game in progress, and the terminal in which it is shown."""
