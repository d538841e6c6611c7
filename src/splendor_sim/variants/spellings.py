"""Other names that people give to the columns and cells of component files."""

from functools import lru_cache

from splendor_sim.files.values import plain_words

_COLOURS = {
    "white": "diamond diamonds",
    "blue": "sapphire sapphires",
    "green": "emerald emeralds",
    "red": "ruby rubies",
    "black": "onyx onyxes brown",
}
_HEADINGS = {
    **_COLOURS,
    "pearl": "pearls",
    "level": "tier lvl",
    "bonus": "colour color gem discount",
    "bonus_count": "bonuscount bonuses bonus_amount bonus_number number_of_bonuses",
    "points": "point prestige pts vp vps pv victory_points",
    "crowns": "crown",
    "ability": "abilities effect power",
}
_WORDS = {
    **_COLOURS,
    "joker": "wild",
    "none": "no n_a na null",
    "extra_turn": "extraturn",
    "take_token": "taketoken",
    "steal_token": "stealtoken steal",
}
_FILLERS = frozenset(
    {"cost", "costs", "price", "required", "requires", "requirement", "req", "needs"}
    | {"card", "noble", "royal", "token", "tokens", "gems"}
)


def _by_spelling(names: dict[str, str]) -> dict[str, str]:
    return {spelling: name for name, others in names.items() for spelling in others.split()}


_HEADING_OF, _WORD_OF = _by_spelling(_HEADINGS), _by_spelling(_WORDS)


@lru_cache(maxsize=256)
def column_meant(heading: str) -> str:
    """The column that a heading such as `Tier`, `Ruby cost` or `White (diamond)` stands for."""
    parts = [part for part in plain_words(heading).split("_") if part not in _FILLERS]
    return _meant(parts, _HEADING_OF)


def word_meant(cell: str) -> str:
    """The word that a cell such as `Ruby` or `Extra turn` stands for."""
    return _meant(plain_words(cell).split("_"), _WORD_OF)


def _meant(parts: list[str], names: dict[str, str]) -> str:
    meanings = {names.get(part, part) for part in parts}
    whole = "_".join(parts)
    return meanings.pop() if len(meanings) == 1 else names.get(whole, whole)
