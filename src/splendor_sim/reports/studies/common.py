"""How every study says what was played."""

from typing import Any

from splendor_sim.games import game_named
from splendor_sim.reports.numbers import counted, listed
from splendor_sim.studies.field import Field


def table_sizes(field: Field) -> list[int]:
    return list(dict.fromkeys(table.variant.players for table in field.tables))


def opponents(field: Field) -> str:
    return listed([each.label for each in field.opponents])


def setting(field: Field) -> str:
    variant = field.variant
    sizes = listed([str(size) for size in table_sizes(field)])
    parts = [f"{game_named(variant.game).title} for {sizes} players", f"seed {field.seed}"]
    parts += [f"{name}={value}" for name, value in variant.changed_rules]
    parts += [f"custom {kind}" for kind in variant.custom]
    return ", ".join(parts) + "."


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
