import re
from itertools import pairwise
from pathlib import Path

import pytest
from playwright.sync_api import expect

import splendor_sim
from splendor_sim.errors import InputError
from splendor_sim.notation.checking import positions_of
from splendor_sim.notation.wording import LETTERS
from splendor_sim.variants.variant import make_variant
from splendor_sim.viewer.page import MOST_GAMES, Commentary, MoveRating, replay_page
from splendor_sim.viewer.story import story_of
from tests.expanded import ALL_MODULES, MODULE_SETS, reference_record
from tests.recorded import recorded

LABELS = ["</script><img src=x>", "Zoë & {{ 'co' }} <!--" + "o" * 60]
PHONE = (390, 664)
"""What a phone's browser leaves for the page."""


def games():
    return [
        recorded("splendor", "greedy", "nobles", "random", "reserver", target_points=4)[0],
        {**recorded("duel", "random", "greedy")[0], "strategies": LABELS},
    ]


def duel():
    return recorded("duel", "expert-1", "greedy")[0]


def frames(page, record):
    """What the page shows at the set-up and after each move."""
    script = Path(__file__).with_name("read_page.js").read_text(encoding="utf-8")
    return page.evaluate(script, len(record["turns"]))


def click_chart(page, chart, share):
    level = page.locator(f"#{chart} .level")
    x, y = level.evaluate(
        """(line, share) => {
            line.scrollIntoView({block: "center"});
            const box = line.getBoundingClientRect();
            return [box.left + share * box.width, box.top];
        }""",
        share,
    )
    page.mouse.click(x, y)


def expect_at(page, game, move):
    expect(page.locator("#title")).to_contain_text(f"game {game}:")
    expect(page.locator("#counter")).to_contain_text(f"Move {move} of")
    expect(page).to_have_url(re.compile(f"#game={game}&move={move}$"))


def test_the_arrow_key_steps_through_both_games_on_a_phone(visit):
    page = visit(replay_page(games()), PHONE)
    for index, record in enumerate(games()):
        page.select_option("#chooser", index=index)
        seen, setup = frames(page, record), record["setup"]
        assert {(each["overflow"], each["markup"]) for each in seen} == {(0, 2)}
        shown = seen[0]
        assert shown["names"] == record["strategies"]
        assert shown["lines"] == len(record["strategies"])
        assert shown["market"] == [card for row in setup["market"][::-1] for card in row]
        assert shown["prizes"] == setup.get("nobles", [0, 1, 2, 3])
        assert shown["board"] == [cell for row in setup.get("board", []) for cell in row]
        for number, turn in enumerate(record["turns"], 1):
            assert (shown["result"], shown["winners"]) == (None, [])
            shown = seen[number]
            assert shown["counter"] == f"Move {number} of {len(record['turns'])}"
            assert turn["action"] in shown["said"].lower()
            assert shown["rule"] == turn.get("rule")
            assert shown["moved"] == ([] if shown is seen[-1] else [turn["seat"]])
            assert shown["fresh"] == ([turn["revealed"]] if "revealed" in turn else [])
            assert turn.get("card") not in shown["market"]
            cells = [*turn.get("privileges", []), *turn.get("cells", []), turn.get("ability_cell")]
            assert shown["taken"] == sorted({5 * row + col for row, col in filter(None, cells)})
        assert [each["now"] for each in shown["points"]] == record["result"]["points"]
        assert shown["winners"] == record["result"]["winners"]
        assert shown["result"].startswith(record["strategies"][shown["winners"][0]])


def test_duel_shows_each_change_and_extra_turn_with_the_board_in_sight(visit):
    record = duel()
    seen, story = frames(visit(replay_page([record]), PHONE), record), story_of(record)
    assert all(0 < each["bottoms"]["board"] <= each["bottoms"]["controls"] for each in seen)
    assert len({each["bottoms"]["board"] for each in seen}) == 1
    for turn, before, shown in zip(record["turns"], seen, seen[1:], strict=False):
        assert shown["scoreboard"] == [each["now"] for each in shown["points"]]
        assert shown["beside"] == [turn[key] for key in ("card", "revealed") if key in turn]
        gains = "replenished" in turn and before["privileges"][1 - turn["seat"]]["now"] < 3
        assert shown["drawn"] == turn.get("replenished", []) + ["privilege"] * gains
        assert len(shown["refilled"]) == len(turn.get("replenished", []))
    assert any("privilege" in each["drawn"] for each in seen)
    positions = [story.start, *(move.after for move in story.moves)]
    counts = {
        "points": lambda position, seat: position.totals(seat).points,
        "crowns": lambda position, seat: position.totals(seat).crowns,
        "colour": lambda position, seat: max(position.totals(seat).colour_points.values()),
        "privileges": lambda position, seat: position.players[seat].privileges,
    }
    for name, count in counts.items():
        expected = [
            [
                {"now": count(after, seat), "change": count(after, seat) - count(before, seat)}
                for seat in (0, 1)
            ]
            for before, after in pairwise(positions)
        ]
        assert [each[name] for each in seen[1:]] == expected
        assert any(score["change"] for scores in expected for score in scores)
    again = [one["seat"] == other["seat"] for one, other in pairwise(record["turns"])]
    assert any(again)
    assert [bool(each["again"]) for each in seen] == [False, *again, False]


def test_four_players_and_duel_fit_a_laptop(visit):
    for record in recorded("splendor", "expert-1", "nobles", "reserver", "greedy")[0], duel():
        seen = frames(visit(replay_page([record])), record)
        assert max(max(each["bottoms"].values()) for each in seen) <= 680
        assert {each["overflow"] for each in seen} == {0}


@pytest.mark.parametrize("size", [PHONE, (1280, 720)])
def test_any_number_of_face_up_cards_fits(visit, size):
    (record, *_) = recorded("splendor", "greedy", "random", face_up="6,1,5", max_turns=4)
    page = visit(replay_page([record]), size)
    rows = page.locator("#market .cards").all()
    assert [row.locator(".card").count() for row in rows] == [5, 1, 6]
    spilt = page.locator("#market, #market .cost, #market .deck").evaluate_all(
        "(parts) => parts.filter((each) => each.scrollWidth > each.clientWidth).length"
    )
    assert spilt == 0 and {each["overflow"] for each in frames(page, record)} == {0}


@pytest.mark.parametrize("size", [PHONE, (1280, 720)])
def test_the_expansions_are_drawn_as_they_stand(visit, size):
    record = reference_record(MODULE_SETS.index(ALL_MODULES["modules"]))
    page, tables = visit(replay_page([record]), size), positions_of(record)
    move = max(range(len(tables)), key=lambda move: len(tables[move].strongholds))
    table = tables[move]
    page.locator("#slider").fill(str(move))
    (shown,) = frames(page, {"turns": []})
    rows = (table.market[deck] for level in (2, 1, 0) for deck in (level, level + 3))
    assert shown["market"] == [card for row in rows for card in row] and shown["overflow"] == 0
    assert shown["prizes"] == [*table.cities, *range(5)]
    for card, (seat, count) in table.strongholds.items():
        pieces = page.locator(f'#market [data-id="{card}"] .strongholds')
        assert pieces.text_content() == str(count) and f"seat-{seat}" in pieces.get_attribute(
            "style"
        )
    assert page.locator(".strongholds").count() == len(table.strongholds) > 1
    assert page.locator(".won .post").count() == sum(len(each.posts) for each in table.players)


def test_the_names_of_cards_stay_text(visit):
    cards = [
        {**card, "name": LABELS[0]} for card in make_variant("splendor", 2).components("cards")
    ]
    page = visit(replay_page([splendor_sim.new_game(cards=cards).record()]))
    assert page.locator("#market .name").all_text_contents() == LABELS[:1] * 12
    assert not page.locator("img").count()


def test_the_controls(visit):
    page, last = visit(replay_page(games()[:1])), len(games()[0]["turns"])
    moves = [
        (page.keyboard.press, "ArrowLeft", 0),
        (page.click, "#next", 1),
        (page.keyboard.press, "End", last),
        (page.keyboard.press, "ArrowRight", last),
        (page.click, "#back", last - 1),
        (lambda share: click_chart(page, "points", share), 9 / last, 9),
        (page.locator("#slider").fill, "20", 20),
        (page.keyboard.press, "Home", 0),
        (page.click, "#last", last),
        (page.click, "#first", 0),
    ]
    for act, argument, move in moves:
        act(argument)
        assert page.text_content("#counter") == f"Move {move} of {last}"
    page.click("#play")
    assert page.get_attribute("#play", "aria-pressed") == "true"
    page.keyboard.press("ArrowLeft")
    assert page.get_attribute("#play", "aria-pressed") == "false"


def test_the_address_and_the_page_follow_each_other(visit):
    records = [{**record, "number": n} for record, n in zip(games(), (3, 8), strict=True)]
    page = visit(replay_page(records), fragment="#game=3&move=12")
    file = page.url.partition("#")[0]
    expect_at(page, 3, 12)
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    page.select_option("#chooser", index=1)
    page.keyboard.press("ArrowRight")
    expect_at(page, 8, 1)
    page.reload()
    expect_at(page, 8, 1)
    page.goto(f"{file}#game=3&move=5")
    expect_at(page, 3, 5)
    for game, move in (8, 1), (3, 15):
        page.go_back()
        expect_at(page, game, move)
    expect(page.locator("#note")).to_be_hidden()
    for asked, note in ("game=<b>4", "Game <b>4 is not in"), ("game=8&move=999", "no move 999"):
        page.goto(f"{file}#{asked}")
        expect(page.locator("#note")).to_contain_text(note)
    page.keyboard.press("Home")
    expect_at(page, 8, 0)
    expect(page.locator("#note")).to_be_hidden()


@pytest.mark.parametrize("moves", [0, 5])
def test_a_game_in_progress_has_no_winner(visit, moves):
    record = {key: value for key, value in duel().items() if key != "result"}
    record["turns"] = record["turns"][:moves]
    page = visit(replay_page([record]))
    last = frames(page, record)[-1]
    assert (last["winners"], last["result"]) == ([], f"In progress, after {moves} moves.")
    assert "NaN" not in page.inner_html("#charts")


def test_a_blind_reserve_that_is_never_named_is_shown_face_down(visit):
    record = {key: value for key, value in duel().items() if key != "result"}
    gold = [name for row in record["setup"]["board"] for name in row].index("gold")
    record["turns"] = [{"seat": 0, "action": "reserve", "level": 2, "cells": [[*divmod(gold, 5)]]}]
    page = visit(replay_page([record]))
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("img", name="a face-down card of level 2")).to_be_visible()


def test_games_of_one_number_each_have_an_address(visit):
    records = [{**record, "number": 3} for record in games()]
    assert "Duel" in visit(replay_page(records), fragment="#game=3-2").text_content("#title")


def test_a_review_opens_where_the_game_turned_and_draws_its_curve(visit):
    record, better = duel(), "Take <b>red</b>."
    cell = {"seat": record["turns"][4]["seat"], "action": "take", "cells": [[0, 1]]}
    ratings = [MoveRating(0.6, 0.62, better, cell)] * len(record["turns"])
    ratings[2], ratings[6] = MoveRating(0.5, 0.6, better, cell), None
    ratings[4] = MoveRating(0.25, 0.7, better, cell, "It is <i>why</i>.")
    by_move = {move: rating or "A card is not named." for move, rating in enumerate(ratings, 1)}
    commentary = Commentary("It turned at move 5.", "Judged by me.", by_move, "You hoarded.")
    page = visit(replay_page([record, games()[0]], commentary), PHONE)
    first_screen = {
        "#headline": "It turned at move 5.",
        "#judgement": "Judged by me. One move is not rated, move 7: A card is not named.",
        "#better": f"Better, 70%: {better} It is <i>why</i>.",
    }
    for selector, text in first_screen.items():
        expect(page.locator(selector)).to_have_text(text)
        expect(page.locator(selector)).to_be_in_viewport(ratio=1)
    assert [each.get_attribute("data-move") for each in page.locator(".point").all()] == ["5", "3"]
    assert page.get_attribute(".advised", "data-spot") == "cell:1"
    before = frames(page, {"turns": []})[0]["board"]
    assert before == [cell for row in story_of(record).moves[4].before.board for cell in row]
    page.click("#swap")
    assert "win chance 25%" in page.text_content("#move") and not page.locator(".advised").count()
    page.keyboard.press("Home")
    assert [at for at, each in enumerate(frames(page, record)) if each["better"]] == [3, 5]
    page.locator("#slider").fill("7")
    expect(page.locator("#unrated")).to_have_text("Not rated: A card is not named.")
    page.click("#chances .mistake >> nth=0")
    expect(page).to_have_url(re.compile("move=3&better$"))
    page.reload()
    expect(page.locator("#played")).to_contain_text("Played, 50%")
    click_chart(page, "chances", 20 / len(ratings))
    assert page.text_content("#counter").startswith("Move 20 of")

    def heights(selector, pattern):
        paths = [each.get_attribute("d") for each in page.locator(selector).all()]
        return [float(y) for y in re.findall(pattern, "".join(paths))]

    zero, *_, one = heights("#chances .grid", r" ([\d.]+)H")
    drawn = [(y - zero) / (one - zero) for y in heights("#chances .line", r" ([\d.]+)")]
    assert drawn == pytest.approx(
        [
            rating.rate if turn["seat"] == seat else 1 - rating.rate
            for seat in (0, 1)
            for turn, rating in zip(record["turns"], ratings, strict=True)
            if rating
        ]
    )
    page.select_option("#chooser", index=1)
    assert page.locator("#chances").count() == 0


def test_a_rating_that_is_no_chance_is_refused():
    with pytest.raises(ValueError, match="from 0 to 1"):
        MoveRating(float("nan"), 0.5, "", {})


def test_the_manual_gives_the_pages_limit():
    text = Path(__file__).parents[2].joinpath("docs/records.md").read_text(encoding="utf-8")
    assert re.findall(r"page holds up to (\d+) games", text) == [str(MOST_GAMES)]


def test_the_page_needs_no_other_file():
    page = replay_page(games())
    assert page.isascii()
    assert set(re.findall(r"https?://[^\"]*", page)) == {"http://www.w3.org/2000/svg"}
    assert {link[0] for link in re.findall(r'(?:href|src)="([^"]+)"', page)} == {"#", "d"}
    assert page.count("</script>") == 2


def test_each_token_has_its_own_shape_and_letter():
    page = replay_page(games()[:1])
    assert dict(re.findall(r'<g id="splendor-(\w+)"><use[^>]*><text[^>]*>([^?])<', page)) == LETTERS
    shapes = re.findall(r'<g id="splendor-bare-\w+"><path[^>]* d="([^"]+)"', page)
    assert len(set(shapes)) == len(set(LETTERS.values())) == len(LETTERS)


@pytest.mark.parametrize("count", [0, MOST_GAMES + 1])
def test_too_few_or_too_many_games_are_refused(count):
    with pytest.raises(InputError, match=f"from 1 to {MOST_GAMES} games"):
        replay_page(games()[:1] * count)


def test_too_many_moves_are_refused(monkeypatch):
    monkeypatch.setattr("splendor_sim.viewer.page.MOST_MOVES", 10)
    with pytest.raises(InputError, match="up to 10 moves"):
        replay_page(games())
