"""Reasons and plans say only what the reference rules bear out."""

import copy
import itertools
import random
import re
from collections import Counter

import pytest

import splendor_sim
from splendor_sim.notation.checking import position_at
from splendor_sim.players.registry import player_for
from splendor_sim.studies.advise.candidates import Candidates
from splendor_sim.studies.advise.outcomes import Outcomes
from splendor_sim.studies.advise.reasons import reasons
from tests.playing import loaded, play
from tests.recorded import recorded
from tests.reference import records as reference
from tests.reference.choosing import play_live
from tests.studies.test_advise import after, table_before
from tests.studies.test_advise_search import ONE_MOVE_WINS

OTHER = "the other"


def away(table, seat, card):
    """The least gold with which a seat could buy a card, or None if no gold would do."""
    table = copy.copy(table)
    table.seat, table.players = seat, copy.deepcopy(table.players)
    for gift in range(20 if card in table.cards_on_offer() else 0):
        held, need = table.player.tokens, table.need(card)
        lacking = sum(max(0, count - held[kind]) for kind, count in need.items())
        if table.can_afford(card) if hasattr(table, "can_afford") else lacking <= held["gold"]:
            return gift
        held["gold"] += 1
    return None


def prizes(player):
    return {prize.id for prize in getattr(player, "nobles", getattr(player, "royals", None))}


def endings(table, seat, card):
    """Yields scores that a seat could have after buying a card, each with whether that wins."""
    player, row, rules = table.players[seat], table.cards[card], table.rules
    if hasattr(table, "royals"):
        crowns = player.crowns + row["crowns"]
        count = min(sum(player.crowns < n <= crowns for n in (3, 6)), len(table.royals_waiting))
        points = [table.royals[royal]["points"] for royal in table.royals_waiting]
        colours = [v for c, v in player.colour_points.items() if row["bonus"] in (c, "joker")]
        by_colour = any(held + row["points"] >= rules["target_colour_points"] for held in colours)
        for royals in itertools.combinations(points, count):
            score = player.points + row["points"] + sum(royals)
            yield (
                score,
                score >= rules["target_points"] or crowns >= rules["target_crowns"] or by_colour,
            )
        return
    for seed in range(400):
        end = bought(table, seat, card, random.Random(seed))
        yield end.players[seat].points, end.winners == [seat]


def bought(table, seat, card, chance):
    def ask(question):
        is_action = question.step == "action"
        return {"action": "buy", "card": card} if is_action else chance.choice(question.options)

    table = copy.deepcopy(table)
    table.seat = seat
    play_live(table, ask)
    return table


def check(reason, names, before, better, other, moves):
    """Holds one reason against the reference's tables before and after two moves."""
    seat, kind = before.seat, reason.kind
    was, mine, otherwise = (table.players[seat] for table in (before, better, other))
    plain = re.sub(r"expert-1|the level \d|\([^()]*\)", "", reason.text)
    numbers = list(map(int, re.findall(r"\d+", plain)))
    if kind == "wins":
        assert better.winners == [seat] != other.winners
    elif kind == "prize":
        assert set(reason.prizes) <= prizes(mine) - prizes(otherwise) and reason.prizes
    elif kind == "scores":
        gains = [each.points - was.points for each in (mine, otherwise)]
        assert numbers == [gain for gain in gains if gain > 0] and gains[0] > gains[1]
    elif kind == "extra_turn":
        assert better.seat == seat != other.seat
    elif kind == "denies":
        (card,), (rival,) = reason.cards, [n for n, s in enumerate(names) if s in reason.text]
        assert away(other, rival, card) == 0 != away(better, rival, card)
        assert any(
            numbers in ([], [score]) and (wins or "and win" not in reason.text)
            for score, wins in endings(other, rival, card)
        )
    elif kind in ("affords", "nearer"):
        if "a score of" in reason.text:
            score = numbers.pop(0)
            assert score in (each for each, _ in endings(better, seat, *reason.cards))
            assert score >= before.rules["target_points"]
        distances = [away(table, seat, *reason.cards) for table in (better, other)]
        assert [0] * (kind == "affords") + numbers == distances and distances[0] < distances[1]
        for prize in reason.prizes:
            points = (getattr(better, "royals", None) or better.nobles)[prize]["points"]
            least = mine.points + points + better.cards[reason.cards[0]]["points"]
            assert prize not in prizes(mine)
            assert any(score >= least for score, _ in endings(better, seat, *reason.cards))
        if kind == "affords":
            assert ("It makes" in reason.text) == (away(before, seat, *reason.cards) != 0)
    elif kind == "waste":
        returned = [sum(move.get("returned", {}).values()) for move in moves]
        assert numbers == [count for count in returned if count] and returned[0] < returned[1]
    elif kind == "tokens":
        assert numbers == [sum(mine.tokens.values()) - sum(otherwise.tokens.values())]
    else:
        assert kind == "privilege"
        rival = [table.players[1 - seat].privileges for table in (better, before, other)]
        assert rival[0] <= rival[1] < rival[2]


def tried(record, number, count):
    """Some whole moves of a position, each with its outcome."""
    position = position_at(record, number)
    player = player_for(loaded("greedy", record["game"]), position.variant).compiled
    candidates, chance = Candidates(position, player, 0), random.Random(number)
    openings = candidates.openings(lambda moves: moves)
    moves = [ways[0] for ways in candidates.ways(openings, [False] * len(openings))]
    chance.shuffle(moves)
    by_kind = {move.effects[-1].kind: [] for move in moves}
    for move in moves:
        by_kind[move.effects[-1].kind].append(move)
    mixed = filter(None, itertools.chain(*itertools.zip_longest(*by_kind.values())))
    outcomes = Outcomes(position, candidates.batch, 0, player, 0)
    found = [outcomes.after(move.choices, 16) for move in itertools.islice(mixed, count)]
    return outcomes, [outcome for outcome in found if outcome.is_whole]


@pytest.mark.parametrize(
    ("game", "players", "rules", "kinds"),
    [
        ("splendor", 2, {}, {"prize", "wins", "waste"}),
        ("splendor", 4, {"target_points": 9, "token_limit": 8, "face_up": (5, 3, 2)}, set()),
        ("splendor", 2, {"modules": ("trading_posts", "orient", "strongholds")}, set()),
        ("splendor", 3, {"modules": ("cities", "orient")}, set()),
        ("duel", 2, {}, {"prize", "privilege", "extra_turn"}),
    ],
)
def test_every_fact_in_a_reason_is_true(game, players, rules, kinds):
    seen = Counter()
    members = ("greedy", "expert-1", "reserver", "greedy")[:players]
    for record in recorded(game, *members, deals=4 // players, **rules):
        last = len(record["turns"])
        for number in {*range(5, last, 7), *range(last - 3, last + 1)}:
            outcomes, found = tried(record, number, 7)
            before = table_before(record, number)
            names = [f"from {player.name}," for player in outcomes.position.players]
            tables = [(each, after(before, each.turn.to_json())) for each in found]
            hidden = {card for deck in before.decks.values() for card in deck}
            for (one, better), (two, other) in itertools.permutations(tables, 2):
                for reason in reasons(outcomes, one, two, OTHER):
                    assert hidden.isdisjoint(reason.cards)
                    if reason.kind not in ("leads_to", "keeps_from"):
                        moves = one.turn.to_json(), two.turn.to_json()
                        check(reason, names, before, better, other, moves)
                        seen[reason.kind] += 1
    assert seen.keys() >= kinds | {"scores", "denies", "affords", "nearer", "tokens"}


def shares_by_reference(record, number, move, seat):
    """How often a seat ends with each card and prize, in fresh games after a move."""
    going = record | {"turns": [*record["turns"][: number - 1], move], "result": None}
    start, ended, games = position_at(going, None), Counter(), 150
    played = play(record["game"], ["greedy"] * 2, games, seed=5, position=start)
    for each in played.records:
        whole = going | {"turns": going["turns"] + each["turns"], "result": each["result"]}
        player = reference.final_state(whole).players[seat]
        ended.update(
            [*(("card", n) for n in player.owned), *(("prize", n) for n in prizes(player))]
        )
    return {piece: count / games for piece, count in ended.items()}


@pytest.mark.parametrize("game", ["splendor", "duel"])
def test_plans_and_tendencies_match_games_that_the_reference_follows(game):
    (record,) = recorded(game, "greedy", "greedy")
    position, number = position_at(record, 7), 7
    player = player_for(loaded("greedy", game), position.variant).compiled
    candidates = Candidates(position, player, 0)
    openings = candidates.openings(lambda moves: moves)
    takes = [move for move in openings if [each.kind for each in move.effects] == ["take"]]
    outcomes = Outcomes(position, candidates.batch, 0, player, 0)
    found = [outcomes.after(w[0].choices, 1000) for w in candidates.ways(takes[:8], [False] * 8)]
    better, other, reason = next(
        (one, two, reason)
        for one, two in itertools.permutations(found, 2)
        for reason in reasons(outcomes, one, two, OTHER)
        if reason.kind == "leads_to" and reason.cards
    )
    truths = [
        shares_by_reference(record, number, each.turn.to_json(), position.seat)
        for each in (better, other)
    ]
    plan = {
        ("card" if goal.kind == "card" else "prize", goal.id): goal.share
        for goal in outcomes.plan(better)
    }
    in_view = [("card", card) for row in position.market for card in row]
    for piece in [*in_view, *(("prize", prize) for prize in position.prizes)]:
        assert plan.get(piece, 0) == pytest.approx(truths[0].get(piece, 0), abs=0.15)
    said = [int(percent) / 100 for percent in re.findall(r"(\d+)%", reason.text)]
    assert said == pytest.approx([t.get(("card", *reason.cards), 0) for t in truths], abs=0.15)


def test_advice_gives_a_reason_a_plan_and_the_table(cli):
    found = cli("advise", ONE_MOVE_WINS, "-n", "4k", "-j", 1, "--format", "json").json()
    best, first = found["moves"][0], found["plan"][0]
    assert (first["kind"], first["id"], first["share"]) == ("card", best["move"]["card"], 1)
    assert best["reason"]["cards"] == [first["id"]] and first["text"] in best["text"]
    advice = splendor_sim.advise(ONE_MOVE_WINS, num_games=1000, jobs=1)
    for format in ("table", "markdown", "html"):
        text = advice.report(format=format)
        assert "Aim for the level 1 white card" in text and "white 1: 4 green" in text
