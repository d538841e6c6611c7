"""Playing logged games in tests, and holding them against the reference rules."""

import functools
import random
from typing import NamedTuple

import numpy as np

from splendor_sim.engine.recording import TurnLog
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.games.state import WHOLE_WIN
from splendor_sim.language.model import Strategy
from splendor_sim.language.vocabulary import vocabulary_of
from splendor_sim.notation.checking import Follower, follow_legal
from splendor_sim.players.loading import load_strategies
from splendor_sim.players.matches import log_match, match_record
from splendor_sim.variants.variant import Variant, make_variant
from tests.reference import records as reference

TABLES = [("splendor", 2), ("splendor", 3), ("splendor", 4), ("duel", 2)]
COLOURS = ("white", "blue", "green", "red", "black")


class Played(NamedTuple):
    variant: Variant
    strategies: list[Strategy]
    log: TurnLog

    @property
    def records(self):
        return [match_record(*self, nth) for nth in range(self.log.numbers.size)]


def play(game, members, deals, *, rules=None, components=None, seed=0, **options):
    """`deals` is a count, or the deals' numbers."""
    strategies = [loaded(member, game) for member in members]
    variant = make_variant(game, len(members), rules, components)
    deals = np.arange(deals) if isinstance(deals, int) else np.array(deals)
    return Played(variant, strategies, log_match(variant, strategies, seed, deals, **options))


@functools.cache
def loaded(member, game):
    return member if isinstance(member, Strategy) else load_strategies([member], game)[1][0]


def rule_list(text, label="mine"):
    return Strategy(label, "rules", (text,))


def busy(game, seed=0):
    """A rule list that makes every decision by a weighted sum of all the features it can see."""
    vocabulary, chance = vocabulary_of(game), random.Random(seed)

    def blend(scope):
        names = list(vocabulary.visible(scope))
        terms = [f"{chance.randint(1, 3) * chance.choice((-1, 1))} * {name}" for name in names]
        return " + ".join(f"({' + '.join(terms[start::4])})" for start in range(4))

    scopes = {action.name: action.scope for action in vocabulary.actions}
    conditions = {
        "aim": "points > 0",
        "second_aim": "points > 1",
        "reserve_blind": "turn == 2 or turn == 9",
        "reserve": "chance < 2",
        "buy": "chance < 90",
        "collect": "missing < 5",
        "take": "true",
    }
    lines = []
    for action, when in conditions.items():
        lines += ["[[rule]]", f'do = "{action}"', f'when = "{when}"']
        lines += [f'best = "{blend(scopes[action])}"'] * (action != "take")
    lines.append("[choose]")
    for choice in vocabulary.choices:
        lines.append(f'{choice.name} = "{blend(choice.scope)}{" > 0" * choice.condition}"')
    return rule_list("\n".join(lines), f"busy{seed}")


def assert_as_reference(played):
    """Every turn is legal, conserves tokens, cards and privileges, and leaves the mover with what
    the log says; and every result column is right. Returns the records."""
    log, records = played.log, played.records
    turns = {name: values.tolist() for name, values in log.turns.items()}
    rows = iter(range(log.starts[-1]))
    for nth, record in enumerate(records):
        game = reference.set_up(record)
        for index, turn in enumerate(record["turns"]):
            reference.play_turn(game, index, turn)
            expected, row = _after_turn(game, game.players[turn["seat"]]), next(rows)
            assert {name: turns[name][row] for name in expected} == expected
        reference.check_result(game, record["result"])
        for seat in range(played.variant.players):
            assert _result_row(played, nth, seat) == game.result_columns(seat)
    return records


def check_by_engine(record):
    """Raises an IllegalRecord where `replay --check` would."""
    next(follow_legal([record], Follower))


def _after_turn(game, player):
    return {
        "move": game.moves,
        "turn": player.turns,
        "points": player.points,
        "cards": len(player.owned),
        "reserved": len(player.reserved),
        **{f"held_{kind}": count for kind, count in player.tokens.items()},
        **{key: vars(player)[key] for key in ("crowns", "privileges") if key in vars(player)},
    }


def _result_row(played, nth, seat):
    outcomes = played.log.outcomes
    place = (*divmod(nth, len(outcomes.seatings)), seat)
    row = {name: values[place].item() for name, values in outcomes.columns.items()}
    return {
        **row,
        **{name: None for name in outcomes.nullable if row[name] == -1},
        "seat": seat,
        "win_share": outcomes.twelfths[place] / WHOLE_WIN,
        "ending": ruleset_of(played.variant).endings[outcomes.ending[place]],
    }


def assert_even(counts):
    """Pearson's test, at a level that a fair count fails once in 100,000 times."""
    from scipy.stats import chisquare

    assert np.mean(counts) >= 10
    assert chisquare(np.ravel(counts)).pvalue > 1e-5, counts
