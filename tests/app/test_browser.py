"""The app from end to end, in Chromium."""

import json
import re

import pytest
from playwright.sync_api import expect

import splendor_sim
from splendor_sim.notation.checking import positions_of
from tests.app.conftest import RECORDS

PHONE, LAPTOP = (390, 664), (1280, 680)
NAME = "<img src=x> & {{ Zoë }}"
expect.set_options(timeout=120_000)  # The first game may have to compile the engine.


@pytest.fixture
def open_app(browser, server):
    """Opens a tab. An error in a script, or a request to anywhere else, fails the test."""
    context, errors, asked = browser.new_context(has_touch=True), [], []
    context.set_default_timeout(120_000)
    context.on("weberror", lambda error: errors.append(error.error))
    context.on("request", lambda request: asked.append(request.url))

    def opened(size, path="/", motion="reduce"):
        page = context.new_page()
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.emulate_media(reduced_motion=motion)
        page.goto(server.address + path)
        return page

    yield opened
    context.close()
    assert errors == [] and all(url.startswith(server.address) for url in asked)


def press(page, label):
    page.get_by_role("button", name=label, exact=True).first.click()


def tap(page, *spots):
    for spot in spots:
        page.tap(f'.tappable[data-spot="{spot}"]')


def name_piece(page, piece):
    page.tap(f'dialog [data-id="{piece}"]')


def expect_moves(page, count):
    expect(page.locator("#log li")).to_have_count(count + 1)
    expect(page.locator("#playing")).not_to_have_attribute("aria-busy", "true")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def saved(server, page):
    return next(splendor_sim.records(server.saved(page.url)))


def test_a_game_is_played_by_keyboard_with_a_hint_and_an_undo_and_seen_in_another_tab(
    open_app, server
):
    page = open_app(LAPTOP, motion="no-preference")
    page.get_by_label("Your name").fill(NAME)
    page.get_by_label("Player 2").select_option("greedy")
    page.click("summary")
    page.fill("[name=target_points]", "9")
    press(page, "Deal")
    expect_moves(page, 0)
    expect(page.locator(".own h2")).to_have_text(NAME)
    assert page.locator(".own").inner_text().count("/9") == 1 and not page.locator("img").count()
    assert not page.locator('.tappable[data-spot="token:gold"]').count()
    expect(page.locator("#dock")).to_be_in_viewport(ratio=1)
    for key in ("w", "b", "Enter"):  # Two gems are no move.
        page.keyboard.press(key)
    for key in ("g", "r", "Escape", "k", "k", "Enter"):
        page.keyboard.press(key)
    expect_moves(page, 2)
    assert saved(server, page)["turns"][0]["tokens"] == {"black": 2}

    other = open_app(PHONE, page.url.removeprefix(server.address))
    expect_moves(other, 2)
    page.keyboard.press("u")
    expect_moves(page, 0)
    expect_moves(other, 0)
    for key in ("ArrowDown", "ArrowRight", "Enter", "Enter"):
        page.keyboard.press(key)
    expect_moves(page, 2)
    record = saved(server, page)
    assert record["turns"][0]["card"] == record["setup"]["market"][2][0]
    page.keyboard.press("h")
    expect(page.locator(".hint")).to_have_count(3)
    assert page.locator(".advised").count() and page.locator(".plan figure").count()
    press(page, "Play")
    expect_moves(page, 4)
    page.reload()
    expect_moves(page, 4)


def test_duel_is_played_by_touch_to_its_end(open_app, server):
    page = open_app(PHONE)
    page.tap("#game label >> nth=1")
    page.get_by_label("Player 2").select_option("random")
    page.tap("summary")
    page.fill("[name=max_turns]", "6")
    page.tap(".seat label >> nth=1")
    press(page, "Deal")
    expect_moves(page, 1)
    page.locator(".cell.tappable").first.tap()
    press(page, re.compile("^Spend a privilege"))
    expect(page.locator(".own .score.privileges b")).to_have_text(re.compile("[01]"))
    page.wait_for_selector("[aria-busy=false]")
    tap(page, "deck:0")
    press(page, "Reserve blind")
    page.locator(".cell.wanted").first.tap()
    for moves in (3, 5):
        expect_moves(page, moves)
        page.locator(".cell.tappable").last.tap()
        page.tap("#choices .primary")
    expect(page.locator("#result")).to_contain_text("Unfinished")
    own = saved(server, page)["turns"][1]
    assert len(own["privileges"]) == 1 and own["blind"] and "card" in own


def follow(page, *names, is_midway=False, game=0):
    page.tap("#mode label >> nth=1")
    page.tap(f"#game label >> nth={game}")
    page.get_by_label("Your name").fill(names[0])
    page.get_by_label("Player 2").fill(names[1])
    page.set_checked("#midway", is_midway)
    press(page, "Set up the table")


def test_a_real_game_is_set_up_followed_and_mended_on_a_phone(open_app, server):
    page, wanted = open_app(PHONE), next(splendor_sim.records(RECORDS / "splendor.txt"))
    follow(page, "Ann", "Bob")
    market, turns = wanted["setup"]["market"], wanted["turns"]
    for piece in [*wanted["setup"]["nobles"], *market[2], *market[1], *market[0]]:
        name_piece(page, piece)
    press(page, "Start")
    expect(page.locator("#tip")).to_contain_text(re.compile(r"\d+%"))

    def take(move, *colours):
        tap(page, *(f"token:{colour}" for colour in colours))
        page.tap("#choices .primary")
        expect_moves(page, move)

    take(1, "red", "red")
    take(2, "white", "green", "blue")  # A slip.
    take(3, "white", "red", "black")
    tap(page, "deck:0")
    press(page, "Reserve blind")
    expect_moves(page, 4)
    take(5, "blue", "green", "black")
    take(6, "white", "blue", "black")
    tap(page, f"card:{turns[6]['card']}")
    press(page, "Buy")
    name_piece(page, turns[6]["revealed"])
    expect_moves(page, 7)
    press(page, "Mend move 2")
    press(page, "Enter it again")
    expect(page.locator("#mending")).to_contain_text("5 later moves")
    page.reload()
    take(7, "white", "green", "black")
    tap(page, "blind:1:0")
    name_piece(page, turns[7]["card"])
    expect_moves(page, 8)
    assert positions_of(saved(server, page)) == positions_of(wanted)[:9]

    page.get_by_role("link", name="Mend the set-up").click()
    tap(page, f"noble:{wanted['setup']['nobles'][0]}")
    name_piece(page, other := min(set(range(10)) - set(wanted["setup"]["nobles"])))
    press(page, "Save")
    expect_moves(page, 8)
    assert saved(server, page)["setup"]["nobles"][0] == other


def test_a_real_duel_is_joined_midway_and_replenished(open_app, server):
    page, record = open_app(PHONE), next(splendor_sim.records(RECORDS / "duel.txt"))
    table = next(each for each in positions_of(record) if each.players[0].cards)
    follow(page, "Ann", "Bob", is_midway=True, game=1)
    for card in (card for row in table.market[::-1] for card in row):
        name_piece(page, card)
    keys = {"black": "k", "gold": "$", None: "."}
    expect(page.locator("dialog .board")).to_be_visible()
    for token in (token for row in table.board for token in row):
        page.keyboard.press(keys.get(token) or token[0])
    for kind, count in table.players[1].tokens.items():
        page.get_by_label(f"More {kind} for Bob").click(click_count=count)
    press(page, "+ Cards")
    name_piece(page, table.players[0].cards[0].card)
    press(page, "That is all")
    press(page, "Start")
    expect_moves(page, 0)
    joined = positions_of(saved(server, page))[0]
    assert (joined.board, joined.market) == (table.board, table.market)
    assert joined.players[0].cards == table.players[0].cards[:1]
    assert joined.players[1].tokens == table.players[1].tokens

    press(page, "Replenish")
    expect(page.locator("dialog .board")).to_be_visible()
    while page.locator("dialog[open]").count():
        page.locator("dialog .gem:enabled").first.tap()
    expect(page.locator("#tip")).to_contain_text(re.compile(r"\d+%"))
    page.locator(".cell.tappable").first.tap()
    page.tap("#choices .primary")
    expect_moves(page, 1)
    drawn = saved(server, page)["turns"][0]["replenished"]
    assert drawn == [kind for kind, count in joined.spare.items() for _ in range(count)]


def test_a_record_is_opened_reviewed_and_played_on_from_its_turning_point(
    open_app, server, tmp_path
):
    record = next(splendor_sim.records(RECORDS / "splendor.txt")) | {"strategies": [NAME, "Bob"]}
    (tmp_path / "mine.json").write_text(json.dumps(record))
    page = open_app(PHONE)
    expect(page.locator("#source .listed")).to_have_count(3)
    page.set_input_files("#upload", tmp_path / "mine.json")
    found = splendor_sim.review(record, judge="master:think=100", jobs=1)
    expect(page.locator("#headline")).to_have_text(found.headline)
    worst = found.turning_points[0]
    expect(page.locator("#better")).to_contain_text(worst.best_text)
    assert page.locator(".advised").count() and page.locator("#habits tr").count()
    press(page, "Play from here")
    press(page, "Start")
    expect_moves(page, worst.move - 1)
    went_on = saved(server, page)
    assert went_on["strategies"][worst.seat] == record["strategies"][worst.seat]
    assert positions_of(went_on)[-1].market == positions_of(record)[worst.move - 1].market
