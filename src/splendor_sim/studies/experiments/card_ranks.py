"""Card values as figures of an experiment. Their games are not stored, so their results are."""

import json
import math
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from splendor_sim.engine import ENGINE_VERSION
from splendor_sim.errors import unknown
from splendor_sim.files.saving import save_text
from splendor_sim.games import game_named
from splendor_sim.games.variant import Variant
from splendor_sim.games.wording import card_text, printed_name, prize_text
from splendor_sim.stats.intervals import Estimate
from splendor_sim.store.command_line import default_folder
from splendor_sim.store.settings import RunSettings, digest
from splendor_sim.studies.cards import CardValues, card_values
from splendor_sim.studies.experiments.figures import Figure, Result, rank
from splendor_sim.studies.experiments.measures import Measure
from splendor_sim.studies.experiments.model import Level
from splendor_sim.studies.field import Field

LAYOUT = 1
"""Of the saved results. It is part of their file's name."""


def card_measure_named(key: str, variant: Variant, subject: str) -> Measure:
    game = game_named(variant.game)
    nouns = {
        "cards": "the win rate that a card adds",
        "colours": "the win rate that an average card adds",
        "levels": "the win rate that an average card adds",
        game.mechanics.prizes: f"the win rate that a {game.prize} in play adds",
    }
    if key not in nouns:
        raise unknown("measure", key, nouns)
    return Measure(key, nouns[key], f"{nouns[key]} is", "", "edge")


def add_card_values(result: Result, level: Level, jobs: int | None, progress: bool) -> None:
    [run] = level.runs
    name = digest([run.to_json(), level.games, ENGINE_VERSION, LAYOUT])
    path = default_folder(run).with_name(f"cards-{run.variant.game}-{name[:8]}.json")
    saved = _read(path) or _measured(run, level.games, path, jobs, progress)
    result.deals[level.name] = saved["deals"]
    result.games += saved["games"]
    for measure in result.study.measures:
        figures = [
            Figure(level.name, measure, case, Estimate(*estimate), 0.0, phrase=f"for {phrase}")
            for key, case, phrase, estimate in saved["effects"]
            if key == measure.key
        ]
        _rank(figures)
        result.figures += figures


def _rank(figures: list[Figure]) -> None:
    """Two effects share their baseline, so treating them as independent errs towards a tie."""

    def gap(first: int, second: int, sign: int) -> Estimate | None:
        one, other = figures[first].estimate, figures[second].estimate
        assert one and other
        value = one.value - sign * other.value
        reach = math.hypot(one.high - one.low, other.high - other.low) / 2
        return Estimate(value, value - reach, value + reach)

    rank(figures, "highest", gap)


def _read(path: Path) -> Any:
    """None unless it is just as it was saved."""
    with suppress(OSError, ValueError, TypeError, KeyError):
        saved = json.loads(path.read_text(encoding="utf-8"))
        if saved["digest"] == digest(saved["values"]):
            return saved["values"]
    return None


def _measured(run: RunSettings, games: int, path: Path, jobs: int | None, progress: bool) -> Any:
    subject, *opponents = run.strategies
    found = card_values(
        subject, Field.of([run.variant], opponents, run.seed), games, jobs, progress
    )
    values = {"deals": found.deals, "games": found.games, "effects": list(_effects(found))}
    save_text(path, json.dumps({"digest": digest(values), "values": values}))
    return values


def _effects(found: CardValues) -> Iterator[tuple[str, str, str, list[float]]]:
    """The measure, the case, the case in a sentence, and the estimate."""
    game = game_named(found.field.variant.game)
    for key, worths in (("cards", found.cards), (game.mechanics.prizes, found.prizes)):
        for worth in worths:
            row, is_card = worth.component, key == "cards"
            effect = worth.effect if is_card else worth.face_up or worth.effect
            phrase = card_text(row) if is_card else prize_text(row, game.prize)
            yield key, f"{row['id']}. {printed_name(row)}", phrase, list(effect.estimate)
    for colour, effect in found.colours.items():
        word = "colourless" if colour == "none" else colour
        yield "colours", word, f"{word} cards", list(effect.estimate)
    for level, effect in found.levels.items():
        yield "levels", f"level {level}", f"level {level}", list(effect.estimate)
