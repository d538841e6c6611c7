"""Recognises what people call the columns and cells of component files, in five languages.

Some spellings, such as the letter `b`, have two possible meanings. `settled` picks one of them
only when the rest of the file has taken the other.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache

from splendor_sim.files.values import plain_words

Meanings = frozenset[str]

YES, NO = ("yes", "y", "true", "on", "x", "1"), ("no", "n", "false", "off", "0")


def _by_spelling(*tables: Mapping[str, str]) -> dict[str, Meanings]:
    meanings = defaultdict(set)
    for table in tables:
        for name, spellings in table.items():
            for spelling in (name, *spellings.split()):
                meanings[spelling].add(name)
    return {spelling: frozenset(names) for spelling, names in meanings.items()}


_GEMS = {
    "white": "diamond diamonds",
    "blue": "sapphire sapphires",
    "green": "emerald emeralds",
    "red": "ruby rubies",
    "black": "onyx onyxes brown",
}
_FOREIGN_COLOURS = {
    "white": "blanco blanca branco branca blanc blanche weiss diamante diamantes diamant diamants "
    "diamanten",
    "blue": "azul bleu bleue blau zafiro zafiros safira safiras saphir saphirs saphire",
    "green": "verde vert verte grun gruen esmeralda esmeraldas emeraude emeraudes smaragd smaragde",
    "red": "rojo roja vermelho vermelha rouge rot rubi rubis rubin rubine",
    "black": "negro negra preto preta noir noire schwarz onix onice marron marrom braun",
    "pearl": "perla perlas perola perolas perle perles perlen",
}
_SHORT_COLOURS = {
    "white": "w wh wht d",
    "blue": "u b bl blu s",
    "green": "g gr grn e",
    "red": "r rd",
    "black": "k b bl bk blk o s",  # S is for sapphire, or for schwarz.
    "pearl": "p",
}

_USUAL_HEADINGS = {
    **_GEMS,
    "pearl": "pearls",
    "id": "",
    "level": "tier lvl",
    "bonus": "colour color gem discount",
    "bonus_count": "bonuscount bonuses bonus_amount bonus_number number_of_bonuses",
    "points": "point prestige pts vp vps pv victory_points",
    "crowns": "crown",
    "ability": "abilities effect power",
}
_OTHER_HEADINGS = {
    "level": "lv row deck rank nivel niveau stufe ebene",
    "bonus": "profit produces provides gives reward cor couleur farbe gema gemme edelstein "
    "bonificacion bonusfarbe",
    "bonus_count": "bonus_value bonus_quantity double is_double double_bonus",
    "points": "p pp score value victory puntos prestigio victoria pontos vitoria victoire punkte "
    "siegpunkte prestigepunkte",
    "crowns": "corona coronas coroa coroas couronne couronnes krone kronen",
    "ability": "special habilidad habilidade efecto efeito capacite effet pouvoir fahigkeit "
    "faehigkeit effekt",
}
_USUAL_FILLERS = frozenset(
    {"cost", "costs", "price", "required", "requires", "requirement", "req", "needs"}
    | {"card", "noble", "royal", "token", "tokens", "gems"}
)
_FILLERS = _USUAL_FILLERS | {
    *("c", "need", "needed", "require", "requirements", "jewel", "type", "num", "of", "de"),
    *("cards", "resource", "resources"),
    *("coste", "costo", "precio", "custo", "preco", "cout", "prix", "kosten", "preis"),
    *("carta", "carte", "karte", "requisito", "requisitos", "requis"),
}
_BESIDE_A_COLOUR = frozenset({"gem", "colour", "color", "count", "gema", "gemme"})

_NAME_HEADINGS = ("name", "title", "nombre", "nome", "nom")
_COPIES_HEADINGS = ("copies", "quantity", "qty", "copias", "exemplaires", "exemplare", "kopien")
_OTHER_COLOURS = frozenset(
    {"purple", "violet", "yellow", "orange", "pink", "grey", "gray", "cyan", "teal", "magenta"}
    | {"gold", "silver", "amethyst", "topaz", "opal", "amber", "jade", "quartz", "garnet"}
    | {"morado", "amarillo", "naranja", "rosa", "oro", "roxo", "amarelo", "laranja", "ouro"}
    | {"jaune", "rose", "lila", "violett", "gelb"}
)

_USUAL_WORDS = {
    "joker": "wild wildcard comodin curinga coringa",
    "none": "no n_a na null ninguno ninguna nenhum nenhuma aucun aucune keine",
    "extra_turn": "extraturn",
    "take_token": "taketoken",
    "steal_token": "stealtoken steal",
    "privilege": "",
}
_OTHER_WORDS = {
    "joker": "any multi multicolour multicolor 1_color 1_colour",
    "none": "colourless colorless grey gray points",
    "extra_turn": "turn again replay turno rejouer extrazug",
    "take_token": "take token gem same matching board extra_token bonus_token take_gem",
    "steal_token": "take opponent robar roubar voler stehlen",
    "privilege": "scroll privilegio privileg",
}
_WORD_FILLERS = frozenset(
    {"a", "an", "the", "1", "one", "2nd", "from", "of", "extra", "another", "take", "gain", "get"}
    | {"play", "token", "gem", "colour", "color", "ability", "bonus", "type"}
)
_LEVELS = {
    "1": "i one first 1st low easy cheap uno um un eins",
    "2": "ii two second 2nd mid middle medium dos dois deux zwei",
    "3": "iii three third 3rd high hard expensive tres trois drei",
}

_USUAL_HEADING = _by_spelling(_USUAL_HEADINGS)
_HEADING = _by_spelling(_USUAL_HEADINGS, _OTHER_HEADINGS, _FOREIGN_COLOURS, _SHORT_COLOURS)
_GLUABLE = frozenset(word for word in (*_HEADING, *_FILLERS) if len(word) > 2)
_USUAL_WORD = _by_spelling(_GEMS, _FOREIGN_COLOURS, _USUAL_WORDS)
_WORD = _by_spelling(_GEMS, _FOREIGN_COLOURS, _SHORT_COLOURS, _USUAL_WORDS, _OTHER_WORDS)
_LEVEL = _by_spelling(_LEVELS)
_LEVEL_FILLERS = {
    "l",
    "t",
    "card",
    "cards",
    "level",
    "tier",
    "lvl",
    *_OTHER_HEADINGS["level"].split(),
}


@lru_cache(maxsize=256)
def column_meant(heading: str) -> str:
    """The column that a plain English heading, such as `Tier` or `Ruby cost`, stands for."""
    parts = [part for part in plain_words(heading).split("_") if part not in _USUAL_FILLERS]
    return min(_meanings(parts, _USUAL_HEADING), default="_".join(parts))


def word_meant(cell: str) -> str:
    """The word that a cell such as `Ruby` or `Extra turn` stands for, or else its plain text."""
    plain = plain_words(cell)
    return min(_meanings(plain.split("_"), _USUAL_WORD), default=plain)


@lru_cache(maxsize=256)
def possible_columns(heading: str) -> Meanings:
    """What any heading may stand for, such as `costRed`, `(w)hite` or `Puntos de prestigio`."""
    if (usual := column_meant(heading)) in _USUAL_HEADINGS:
        return frozenset([usual])
    parts = [part for word in _words(heading) for part in _unglued(word) if part not in _FILLERS]
    colours = _meanings([part for part in parts if part not in _BESIDE_A_COLOUR], _HEADING)
    return _meanings(parts, _HEADING) if colours.isdisjoint(_SHORT_COLOURS) else colours


@lru_cache(maxsize=256)
def possible_words(cell: str) -> Meanings:
    """What any cell may stand for, such as `k`, `GemColor.BLACK` or `Steal a token`."""
    if (usual := word_meant(cell)) in _USUAL_WORD:
        return frozenset([usual])
    parts = [part for part in _words(cell) if part not in ("a", "an")]
    telling = [part for part in parts if part not in _WORD_FILLERS]
    return _WORD.get("_".join(parts)) or _meanings(telling, _WORD)


def general_column(heading: str) -> str | None:
    """`name` or `copies`, if a heading means one of these columns, which every kind may have."""
    telling = "_".join(part for part in _words(heading) if part not in {*_FILLERS, "number"})
    return (
        "name" if telling in _NAME_HEADINGS else "copies" if telling in _COPIES_HEADINGS else None
    )


def is_other_colour(heading: str) -> bool:
    """Whether a heading names a cost that no game has, such as `purple` or `cost.mana`."""
    fillers = _FILLERS | _BESIDE_A_COLOUR
    telling = [part for part in _words(heading) if part not in fillers]
    if len(telling) != 1 or possible_columns(heading):
        return False
    group, dot, _ = heading.partition(".")
    is_nested_cost = bool(dot) and plain_words(group) in ("cost", "costs", "price", "requires")
    word = re.sub("^cost|cost$", "", telling[0]).removesuffix("s")
    return word in _OTHER_COLOURS or (is_nested_cost and word not in ("total", "sum"))


def level_meant(text: str) -> str | None:
    """Reads a level such as `II`, `two`, `Tier 2` or `L2` as its digit, if it is one."""
    if re.search(r"(?<!\w)[-\u2013\u2212]\s*\d", text):
        return None
    parts = _words(re.sub(r"(?<=[^\W\d])(?=\d)", " ", text))
    telling = [part for part in parts if part not in _LEVEL_FILLERS]
    return min(_LEVEL.get("_".join(telling), ()), default=None)


def settled(possible: Mapping[str, Meanings]) -> dict[str, str]:
    """Picks the meaning of each spelling that has only one, or only one not yet taken."""
    sure = {spelling: min(names) for spelling, names in possible.items() if len(names) == 1}
    left = {spelling: names - set(sure.values()) for spelling, names in possible.items()}
    return sure | {spelling: min(names) for spelling, names in left.items() if len(names) == 1}


def _words(text: str) -> list[str]:
    """Splits text into plain words, also between the parts of `costRed`."""
    text = re.sub(r"(?<=\w)\((\w)\)|\((\w)\)(?=\w)", r"\1\2", text)  # bl(u)e
    return plain_words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)).split("_")


def _unglued(word: str) -> Sequence[str]:
    """Splits a word such as `costred` into two known words, if that is possible."""
    if word in _GLUABLE:
        return [word]
    pairs = ([head, word.removeprefix(head)] for head in _GLUABLE if word.startswith(head))
    return min(filter(_GLUABLE.issuperset, pairs), default=[word])


def _meanings(parts: Sequence[str], table: Mapping[str, Meanings]) -> Meanings:
    """The meanings of a whole phrase, or else those on which all its words agree."""
    each = [table.get(part, frozenset()) for part in parts] or [frozenset()]
    return table.get("_".join(parts)) or frozenset.intersection(*each)
