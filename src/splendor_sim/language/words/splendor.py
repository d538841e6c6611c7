"""What a strategy file for Splendor can say."""

from splendor_sim.games.splendor.state import TOKEN_NAMES
from splendor_sim.language.vocabulary import TABLE, Action, Choice, Feature, Vocabulary
from splendor_sim.language.words.shared import (
    CARD_ACTIONS,
    FALLBACK,
    KEEP,
    Glossary,
    add_shared_features,
    return_choice,
)
from splendor_sim.players.rule_list import features as shared
from splendor_sim.players.rule_list.splendor import features


def _features() -> tuple[Feature, ...]:
    glossary = Glossary(features.KERNELS, shared.READING_THE_PLAN)
    stored, computed = glossary.stored, glossary.computed
    add_shared_features(glossary, TOKEN_NAMES, "bank", "noble")
    wants = "The nobles for which you still need {} colour."
    distance = f"The cards you lack for the nearest of them; {shared.FAR} if there is none."
    pull = f"The sum over them of {features.PULL_RANGE} less the cards you lack, each at least 0."

    glossary.scope = TABLE
    stored("my_nobles", "mover.prizes", "few", "The nobles you have.")
    computed("nobles_left", features.colour_distances, "few", "The nobles still to be had.")
    meaning = f"The cards you lack for the nearest noble; {shared.FAR} if none is left."
    computed("nearest_noble", features.colour_distances, "far", meaning)
    meaning = "Someone has reached the target score, so this is your last turn."
    computed("last_round", features.colour_distances, "flag", meaning)

    glossary.scope = "card"
    computed("noble_want", features.noble_wants, "nobles", wants.format("its"))
    computed("noble_distance", features.noble_distances, "far", distance)
    computed("noble_pull", features.noble_pulls, "percent", pull)

    glossary.scope = "token"
    computed("noble_want", features.colour_wants, "nobles", wants.format("this"), "colour_want")
    computed("noble_distance", features.colour_distances, "far", distance, "colour_distance")

    glossary.scope = "noble"
    stored("points", "nobles.*.points", "far", "The noble's points.")
    meaning = "The fewest cards that an opponent lacks for it."
    computed("opponent_distance", features.rivals_for_nobles, "far", meaning)
    return tuple(glossary.features)


VOCABULARY = Vocabulary(
    features=_features(),
    constants={name: index for index, name in enumerate(TOKEN_NAMES)},
    actions=(
        *CARD_ACTIONS,
        Action(
            "take",
            "token",
            "Take the best three colours. It matches if the bank has one that passes `when`.",
        ),
    ),
    choices=(
        KEEP,
        return_choice("-wanted - 30 * is_gold"),
        Choice("take", "token", "When collecting, the three highest colours are taken.", "wanted"),
        Choice(
            "pair",
            "token",
            "When collecting, true for a colour to take two of instead, if the bank allows.",
            "wanted >= 2 and colours_wanted == 1",
            condition=True,
        ),
        Choice(
            "noble",
            "noble",
            "Of several nobles earned at once, the highest comes.",
            "30 * points - opponent_distance",
        ),
    ),
    fallback=FALLBACK,
)
