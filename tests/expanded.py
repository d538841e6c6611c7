"""Settings of Splendor that between them have every module, option and card power."""

import functools
import random
from itertools import combinations

from tests.reference.choosing import random_components, random_record
from tests.reference.splendor import MODULES

MODULE_SETS = [list(each) for size in range(5) for each in combinations(MODULES, size)]
ALL_MODULES = {"modules": list(MODULES)}
KIND_OF_MODULE = {"cities": "cities", "trading_posts": "posts", "orient": "orient"}


def setting(number):
    """The players, rules and components of one setting. The first sixteen have printed cards."""
    chance, modules = random.Random(number), MODULE_SETS[number % len(MODULE_SETS)]
    rules = {
        "modules": modules,
        "copy_of_double": chance.choice(["one", "two"]),
        "extra_nobles": chance.random() < 0.5,
        "face_up": [chance.randint(1, 6) for _ in range(3)] if number % 2 else [4, 4, 4],
        "max_turns": 160,
    }
    kinds = ["cards", *(KIND_OF_MODULE[each] for each in modules if each in KIND_OF_MODULE)]
    custom = random_components(number) if number >= len(MODULE_SETS) else {}
    return 2 + number % 3, rules, {kind: custom[kind] for kind in kinds if custom}


@functools.cache
def reference_record(number, seed=0):
    """A random game of a setting, played by the reference rules."""
    return random_record(*setting(number), seed=seed)


def burying(seed):
    """The rules and components for games in which everybody soon draws two, from short decks."""
    components = random_components(seed)
    posts = [
        {"id": 0, "white": 0, "blue": 0, "green": 0, "red": 0, "black": 0, "power": "draw_two"}
    ]
    custom = {"cards": components["cards"][:24], "orient": components["orient"], "posts": posts}
    return {"modules": ["trading_posts", "orient"], "face_up": [2, 2, 2], "max_turns": 60}, custom
