"""The parts that all studies' reports share: the game, the opponents and unfinished games."""

from typing import Any

from splendor_sim.notation.wording import counted, listed
from splendor_sim.rendering.setting import setting_of
from splendor_sim.studies.field import Field


def table_sizes(field: Field) -> list[int]:
    return list(dict.fromkeys(lineup.variant.players for lineup in field.lineups))


def opponents(field: Field) -> str:
    return listed([each.label for each in field.opponents])


def setting(field: Field) -> str:
    return setting_of([lineup.variant for lineup in field.lineups], field.seed) + "."


def setting_data(field: Field) -> dict[str, Any]:
    return {
        "game": field.variant.game,
        "against": [each.label for each in field.opponents],
        "seed": field.seed,
    }


def unfinished_notes(count: int) -> list[str]:
    if not count:
        return []
    return [f"{counted(count, 'game')} reached max_turns unfinished, which is a win for nobody."]
