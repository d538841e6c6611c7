"""Checks records against the rules, by playing many of them through the engine at a time.

A `Follower` checks one record, and a subclass can collect something as the game goes by.
`positions_of` and `decisions_of` are made in that way.
"""

import json
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np

from splendor_sim.engine.compiled import Snapshots
from splendor_sim.engine.stepping import NO_DEAL, StackedGames, SteppedGames
from splendor_sim.errors import InputError
from splendor_sim.files.values import check_format, shown, whole_number
from splendor_sim.games.columns import Column
from splendor_sim.games.state import LEVEL_COUNT, MOST_SEATS
from splendor_sim.notation import base_notation
from splendor_sim.notation.lanes import first_position, position_after, snapshot_of
from splendor_sim.notation.position import Position
from splendor_sim.notation.position_files import position_text, stored_position
from splendor_sim.notation.records import RECORD_FORMAT, RESIGNED, Record
from splendor_sim.notation.referee import Claims, Foul, Referee, require, token_counts
from splendor_sim.notation.turns import Json, Turn
from splendor_sim.notation.wording import counted, deck_name
from splendor_sim.simd.layout import Numbers
from splendor_sim.simd.values import WIDTH
from splendor_sim.variants.base_catalogue import TURNS_FOR_EACH_PLAYER
from splendor_sim.variants.catalogue import COLOURS, catalogue_of
from splendor_sim.variants.variant import Variant

GAMES_AT_ONCE = WIDTH
TURNS_AT_ONCE = 2**15

_PARTS = {"game": str, "strategies": list, "setup": dict, "turns": list, "result": dict}
_TYPE_NAMES = {str: "text", list: "a list", dict: "an object"}
_GEMS_RULE = 5
"""S5 and D5 give the starting gems."""


class IllegalRecord(InputError):
    """A record's first fault. `turn` indexes its `turns` and `rule` is such as `S7`, or None."""

    def __init__(self, record: Record, place: str | int, fault: Exception) -> None:
        """`place` is the name of a part of the record, or an index into its turns."""
        number = record.get("number") if isinstance(record, Mapping) else None
        game = f"game {number}, " if is_game_number(number) else ""
        self.place, self.turn = place, place if isinstance(place, int) else None
        where = place if self.turn is None else f"move {self.turn + 1} (turns[{self.turn}])"
        self.rule, self.reason = None, str(fault)
        if isinstance(fault, Foul) and fault.rule:
            notation = base_notation(record["game"])
            self.rule, self.reason = notation.ruleset.cite(fault.rule), notation.cited(fault)
        super().__init__(f"{game}{where}: {self.reason}")


def variant_of(record: Record) -> Variant:
    """Reads the table size, house rules and components of a record.

    Without `max_turns`, it is allowed as many turns as it has, and more if it is not over.
    """
    _check_layout(record)
    catalogue, players = catalogue_of(record["game"]), len(record["strategies"])
    if players not in catalogue.players:
        rule = base_notation(record["game"]).rules["players"]
        raise Foul(f"{catalogue.title} is not for {players} players", rule)
    given = {key: _without_nulls(record.get(key)) for key in ("rules", "components")}
    turns = usual = TURNS_FOR_EACH_PLAYER * players
    if len(record["turns"]) >= usual:
        goes_on = (record.get("result") or {}).get("ending") in (None, RESIGNED)
        turns = min(len(record["turns"]) + usual * goes_on, catalogue.rules["max_turns"].high)
    if isinstance(given["rules"], Mapping):
        given["rules"] = {"max_turns": turns, **given["rules"]}
    settings = {"game": record["game"], "players": players, **given}
    try:
        return _variant_in(json.dumps(settings))
    except (TypeError, RecursionError):  # JSON cannot hold them, and the check will say why.
        return Variant.from_json(settings)


@lru_cache(maxsize=32)
def _variant_in(settings: str) -> Variant:
    """Checks some settings only once, since the games of a file mostly share them."""
    return Variant.from_json(json.loads(settings))


def _without_nulls(value: object) -> Any:
    if isinstance(value, Mapping):
        return {key: item for key, item in value.items() if item is not None}
    return {} if value is None else value


def _check_layout(record: object) -> None:
    if not isinstance(record, Mapping):
        raise Foul(f"a game must be a JSON object, not {shown(record)}")
    check_format(record.get("format"), RECORD_FORMAT)
    if not ((number := record.get("number")) is None or is_game_number(number)):
        raise Foul(f"{shown(number)} is not a game's number")
    for key, kind in _PARTS.items():
        if record.get(key) is None:
            require(key == "result", f"{key!r} is missing")
        else:
            require(isinstance(record[key], kind), f"{key!r} must be {_TYPE_NAMES[kind]}")
    require(all(map(_is_text, record["strategies"])), "each of the strategies must be a name")


def is_game_number(value: object) -> bool:
    return type(value) is int and 0 <= value < 2**63


def _is_text(value: object) -> bool:
    """Says whether a value is text that a file can hold. JSON can spell half of a character."""
    return isinstance(value, str) and (
        value.isascii() or value.encode(errors="replace").decode() == value
    )


def start_of(record: Record, variant: Variant) -> Position | None:
    """Reads the position from which a game began, if it was not dealt."""
    if (text := record["setup"].get("position")) is None:
        return None
    start = stored_position(text, variant)
    known = all(each.card is not None for player in start.players for each in player.reserved)
    require(known, "the position must name every reserved card")
    return start


def _deal_market(game: Referee, setup: Json) -> None:
    rows, slot = [], 0
    for key in ("market", "orient")[: len(game.variant.market) // LEVEL_COUNT]:
        listed, rule = setup.get(key), game.notation.rules[key]
        if not isinstance(listed, list) or [type(row) for row in listed] != [list] * LEVEL_COUNT:
            raise Foul(f"the {key} must be {LEVEL_COUNT} lists of cards, from level 1", rule)
        rows += [(cards, rule) for cards in listed]
    for index, ((cards, rule), slots) in enumerate(zip(rows, game.variant.market, strict=True)):
        deck = bytearray(game.numbering.full_decks[index])
        dealt, due = [card for card in cards if card is not None], min(slots, len(deck))
        require(len(dealt) == due, f"{deck_name(index + 1)} must show {counted(due, 'card')}", rule)
        for place, card in enumerate(dealt, slot):
            number = game.number_of("cards", card, rule)
            if number not in deck:
                raise Foul(f"card {card} is dealt twice, or at the wrong level", rule)
            deck.remove(number)
            game.lay(f"cards.{place}", f"printed.{number}")
        game.set_deck(index, deck)
        slot += slots


def _hand_out_gems(game: Referee, listed: object) -> None:
    """Gives each seat the starting gems that the record lists, in place of the random ones."""
    due = game.variant.rule("starting_gems")
    if not listed and not any(due):
        return
    listed = listed or [{}] * len(due)
    if not isinstance(listed, list) or len(listed) != len(due):
        raise Foul("'gems' must list the starting gems of each seat", _GEMS_RULE)
    left = np.array([game.variant.stock[colour] for colour in COLOURS])
    for seat, given in enumerate(listed):
        gems = token_counts(given or {}, COLOURS, "gems", _GEMS_RULE)
        reason = f"seat {seat} starts with {due[seat]} gems, but 'gems' gives it {sum(gems)}"
        require(sum(gems) == due[seat], reason, _GEMS_RULE)
        left -= gems
        require(left.min() >= 0, "'gems' has more of a colour than exist", _GEMS_RULE)
        game.put(f"players.{seat}.tokens", gems)
    game.put("supply", left.tolist())


def _checked_result(game: Referee, claimed: Mapping[str, Any] | None) -> Json | None:
    """Checks a claimed result, and gives it in full. A game in progress has none."""
    rules, result = game.notation.rules, game.result()
    if claimed is None:
        return result if result["ending"] else None
    said = claimed.get("ending")
    if result["ending"] is None and said == RESIGNED:
        winners, seats = _whole_numbers(claimed.get("winners")) or [], range(game.variant.players)
        are_some = len(set(winners)) == len(winners) > 0 and set(winners) < set(seats)
        require(are_some, "the winners must be the seats that did not resign")
        result |= {"ending": RESIGNED, "winners": sorted(winners)}
        claimed = {**claimed, "points": claimed.get("points") or result["points"]}
    elif result["ending"] is None:
        moves, limit = game.get("progress.moves") - 1, game.variant.rule("max_turns")
        raise Foul(
            f"the game is not over after its {moves} turns, with max_turns at {limit}",
            rules[said] if said in game.ruleset.endings else None,
        )
    if said != (ending := str(result["ending"])):
        raise Foul(f"the ending is {ending!r}, not {shown(said)}", rules[ending])
    for key, rule in (
        ("points", "points"),
        ("winners", "winners" if result["winners"] else ending),
    ):
        given = _whole_numbers(claimed.get(key))
        if given is None or (sorted(given) if key == "winners" else given) != result[key]:
            raise Foul(f"the {key} are {result[key]}, not {shown(claimed.get(key))}", rules[rule])
    return result


def _whole_numbers(given: object) -> list[int] | None:
    given = [] if given is None else given
    return given if isinstance(given, list) and all(type(each) is int for each in given) else None


class Follower:
    """Checks one record, as `follow` plays it. The methods at the end are for subclasses."""

    game: Referee

    def __init__(self, record: Record) -> None:
        self.record = record
        """Once followed, it also has any result, and the blind cards that came to light."""
        self.fault: IllegalRecord | None = None
        self._place: str | int = "layout"
        try:
            self.variant = variant_of(record)
            self._place = "set-up"
            self.start = start_of(record, self.variant)
        except (Foul, InputError) as fault:
            self._blame(fault)

    def _blame(self, fault: Exception) -> None:
        self.fault = IllegalRecord(self.record, self._place, fault)

    def set_up(self, game: Referee) -> None:
        """Replaces a game's random deal with the record's."""
        self.game, setup = game, self.record["setup"]
        try:
            if self.start is None:
                _deal_market(game, setup)
                _hand_out_gems(game, setup.get("gems"))
                game.notation.lay_out(game, setup)
            for each in self.start.buried if self.start else ():
                if each.card is not None:
                    game.bury_seen(game.numbers["cards"][each.card])
        except Foul as fault:
            self._blame(fault)

    def actions(self) -> Iterator[int]:
        """Yields each action of the record, up to its end or its first fault."""
        game, record = self.game, self.record
        try:
            self.at_start()
            for self._place, entry in enumerate(record["turns"]):
                yield from game.notation.play_turn(game, self._begin_turn(entry))
                self.after_turn(entry)
            if game.unnamed_draw and not (game.ending or record.get("result")):
                raise game.unnamed_draw
            self._place = "result"
            self._complete(_checked_result(game, self.claimed_result()))
        except (Foul, InputError) as fault:
            self._blame(fault)

    def _begin_turn(self, entry: Any) -> Claims:
        game, last_mover = self.game, self.game.mover
        game.begin_turn()
        if game.step is None and (ending := game.ending):
            reason = f"the game is already over, with the ending {ending!r}"
            raise Foul(reason, game.notation.rules[ending])
        turn = self.claims(entry)
        if turn.rule is not None and not _is_text(turn.rule):
            raise Foul("'rule' must be text")
        if type(turn.seat) is not int or turn.seat != game.mover:
            again = last_mover == game.mover
            rule = game.notation.rules["extra_turn" if again else "seat"]
            raise Foul(turn.out_of_turn(game.mover, " again" * again), rule)
        game.learn_blind_card(turn)
        return turn

    def _complete(self, result: Json | None) -> None:
        turns, learned = list(self.record["turns"]), self.game.learned
        for index in (*self.game.unseen_draws, *learned):
            if isinstance(turns[index], dict):
                known = {"card": learned[index]} if index in learned else {}
                turns[index] = turns[index] | known | {"blind": True}
        given = {key: value for key, value in self.record.items() if key != "result"}
        self.record = given | {"turns": turns} | ({"result": result} if result else {})

    def claims(self, entry: Any) -> Claims:
        """Says what an entry of `turns` claims. The game stands at the start of that turn."""
        return Claims(entry, self.game.ruleset)

    def claimed_result(self) -> Mapping[str, Any] | None:
        return self.record.get("result")

    def at_start(self) -> None:
        """Is called once the game is set up."""

    def before_action(self, action: int) -> None:
        """Is called just before each action is played."""

    def after_turn(self, entry: Any) -> None:
        """Is called after each turn, with its entry of `turns`."""


class Logger(Follower):
    """Keeps the game's turn log."""

    log: dict[str, Numbers]
    """Its columns. An unknown card is -1."""

    def watched(self) -> Sequence[Column]:
        """Further columns for the turn log."""
        return ()

    def keep_log(self, log: dict[str, Numbers]) -> None:
        """Is given the game's turn log at the end, if the game is legal."""
        log["move"] -= self.start.moves if self.start else 0
        for column in log.keys() & {"card", "buried"}:
            log[column][list(self.game.unseen_draws)] = -1
        log["card"][list(self.game.learned)] = list(self.game.learned.values())
        self.log = log


Kind = TypeVar("Kind", bound=Follower)


def follow(records: Iterable[Record], kind: type[Kind]) -> Iterator[Kind]:
    """Checks each record with a follower of this class. That of an illegal game has a `fault`."""
    for chunk in _chunks(records):
        followers = _followed(chunk, kind)
        # A blind card that was learned late has to be played as known from the start.
        again = [n for n, each in enumerate(followers) if not each.fault and each.game.learned]
        repeated = _followed([followers[n].record for n in again], kind)
        for number, follower in zip(again, repeated, strict=True):
            followers[number] = follower
        yield from followers


def follow_legal(records: Iterable[Record], kind: type[Kind]) -> Iterator[Kind]:
    """As `follow`, but raises the first fault, which names the game, the turn and the rule."""
    for follower in follow(records, kind):
        if follower.fault:
            raise follower.fault
        yield follower


def _chunks(records: Iterable[Record]) -> Iterator[list[Record]]:
    chunk, turns = [], 0
    for record in records:
        chunk.append(record)
        listed = record.get("turns") if isinstance(record, dict) else None
        turns += len(listed) if isinstance(listed, list) else 0
        if len(chunk) == GAMES_AT_ONCE or turns >= TURNS_AT_ONCE:
            yield chunk
            chunk, turns = [], 0
    yield chunk


def _followed(records: list[Record], kind: type[Kind]) -> list[Kind]:
    followers, alike = list(map(kind, records)), defaultdict(list)
    for follower in followers:
        if not follower.fault:
            alike[follower.variant, follower.start is None].append(follower)
    for (variant, _), group in alike.items():
        _follow_together(variant, group)
    return followers


def _follow_together(variant: Variant, followers: list[Kind]) -> None:
    """Steps the games of one variant side by side, each by the actions of its follower."""
    games = StackedGames(variant, len(followers))
    if loggers := [each for each in followers if isinstance(each, Logger)]:
        room = sum(len(each.record["turns"]) for each in loggers) + WIDTH * MOST_SEATS
        games.batch.start_logging(len(loggers), room, loggers[0].watched())
    starts = [snapshot_of(follower.start) for follower in followers if follower.start]
    games.start(Snapshots.joined(starts) if starts else None)
    for number, follower in enumerate(followers):
        follower.set_up(Referee(games, number))
    games.reconsider()
    going = [(each, each.actions()) for each in followers if not each.fault]
    while going:
        moving, numbers, actions = [], [], []
        for follower, script in going:
            follower.game.look()
            if (action := next(script, None)) is not None:
                follower.before_action(action)
                moving.append((follower, script))
                numbers.append(follower.game.game)
                actions.append(action)
        games.step(np.array(numbers, int), np.array(actions, int))
        going = moving
    log = games.batch.drain_log() if loggers else {}
    for logger in (each for each in loggers if not each.fault):
        rows = np.flatnonzero(log["ticket"] == logger.game.game)
        logger.keep_log({name: values[rows] for name, values in log.items()})


def with_blind_cards_named(record: Record, seed: int) -> Record:
    """Draws cards for each blind reserve that a legal record gives only by its deck."""
    (followed,) = follow_legal([record], Follower)
    game, turns, chance = followed.game, list(followed.record["turns"]), random.Random(seed)
    # The checker's stand-ins are known to allow the passes, which other cards might not.
    if all(turn["action"] != "pass" for turn in turns):
        for nth in range(len(game.unnamed())):
            card = game.unnamed()[nth]
            game.bring(chance.choice(game.unseen(game.deck_of[card])), card)
    for index, drawn in game.unseen_draws.items():
        named = (game.ids["cards"][card] for card in drawn)
        turns[index] = turns[index] | dict(zip(("card", "buried"), named, strict=False))
    return {**followed.record, "turns": turns}


class PositionKeeper(Follower):
    """Keeps each turn, and the table after the set-up and after each turn."""

    def at_start(self) -> None:
        super().at_start()
        self.turns: list[Turn] = []
        self.positions = [first_position(self.game, self.record["strategies"], self.start)]

    def after_turn(self, entry: Any) -> None:
        super().after_turn(entry)
        self.turns.append(Turn.from_json(self.variant, entry))
        self.positions.append(position_after(self.game, self.positions[-1], self.turns[-1]))

    def move_meant(self, move: int | None) -> int:
        """Checks the number of a move, counted from 1.

        In a game that has not ended by the rules, None stands for the move to come.
        """
        if move is None and self.game.ending:
            raise InputError("the game is over, so say which move of it, such as --move 12")
        last = len(self.turns) + (not self.game.ending)
        return whole_number(last if move is None else move, 1, last, "the move number in this game")


def positions_of(record: Record) -> list[Position]:
    """Lists the table before each move and at the end, with all that the record shows."""
    return next(follow_legal([record], PositionKeeper)).positions


def position_at(record: Record, move: int | None) -> Position:
    """Gives the table just before a move, counted from 1, as the player to move sees it."""
    (kept,) = follow_legal([record], PositionKeeper)
    move = kept.move_meant(move)
    position = kept.positions[move - 1]
    mover = position.players[position.seat]
    if any(reserved.card is None for reserved in mover.reserved):
        raise InputError(
            f"move {move} is {mover.name}'s, who knows a blind reserve that the record gives "
            "only by its level; name that card in the record, or choose another move with --move"
        )
    return position.as_mover_sees_it()


def position_file(record: Record, move: int | None) -> str:
    """Writes a position file for the table just before a move, counted from 1."""
    return position_text(position_at(record, move))


@dataclass(frozen=True)
class RecordedDecisions:
    """The decisions that were made in a record. Each array has an entry for each, in order."""

    record: Record
    """With any result, and the blind cards that came to light."""
    games: SteppedGames
    """Game n waits at decision n, and one more at the end holds the game as the record leaves it.
    They hold the blind cards, so determinise them for a player. Their draws to come are random."""
    actions: Numbers
    turns: Numbers
    """Indices into the record's `turns`."""


class _DecisionKeeper(Follower):
    def at_start(self) -> None:
        self.states: list[Snapshots] = []
        self.made: list[tuple[int, int]] = []

    def before_action(self, action: int) -> None:
        self.states.append(self.game.snapshot())
        self.made.append((action, self.game.turns_begun - 1))


def decisions_of(record: Record) -> RecordedDecisions:
    """Lists a record's decisions, each with the game as it stood. The record must be legal."""
    (kept,) = follow_legal([record], _DecisionKeeper)
    states = [*kept.states, kept.game.snapshot()]
    games = SteppedGames(kept.variant, 0, np.full(len(states), NO_DEAL))
    actions, turns = np.array(kept.made, np.int64).reshape(-1, 2).T
    games.resume(Snapshots.joined(states))
    return RecordedDecisions(kept.record, games, actions, turns)
