"""Environments for reinforcement learning. They need the extra `[rl]`.

Importing this package registers `Splendor-v0` and `SplendorDuel-v0` with both libraries. A change
to the observations, actions or rewards of a printed game needs a new version.
"""

from importlib.util import find_spec

from splendor_sim.variants import GAME_NAMES
from splendor_sim.variants.catalogue import catalogue_of

IDS = {game: f"{catalogue_of(game).title.replace(' ', '')}-v0" for game in GAME_NAMES}

if find_spec("gymnasium"):
    from gymnasium import register as register_with_gymnasium

    for game, name in IDS.items():
        register_with_gymnasium(
            name,
            entry_point="splendor_sim:gymnasium_env",
            vector_entry_point="splendor_sim:gymnasium_vector_env",
            kwargs={"game": game},
        )

if find_spec("pettingzoo"):
    from pettingzoo import register as register_with_pettingzoo

    for game, name in IDS.items():
        register_with_pettingzoo("aec", name, "splendor_sim:pettingzoo_env", kwargs={"game": game})
