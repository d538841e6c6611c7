import base64
import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from urllib.parse import unquote

import pytest

from splendor_sim.errors import InputError
from splendor_sim.notation.wording import LETTERS
from splendor_sim.studies.replay.page import MOST_GAMES, replay_page
from tests.recorded import recorded

CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
FLAGS = (
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
)
LABELS = ["</script><img src=x>", "Zoë & {{ 'co' }} <!--" + "o" * 60]
in_browser = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on the PATH")


def games():
    return [
        recorded("splendor", "greedy", "nobles", "random", "reserver", target_points=4)[0],
        {**recorded("duel", "random", "greedy")[0], "strategies": LABELS},
    ]


def drive(records, width, steps, folder):
    """What the page shows after each step."""
    script = Path(__file__).with_name("drive_page.js").read_text(encoding="utf-8")
    page, call = html.escape(replay_page(records)), html.escape(f"drive(this, {json.dumps(steps)})")
    (folder / "frame.html").write_text(
        f"<!doctype html><script>{script}</script>"
        f'<iframe width="{width}" height="800" srcdoc="{page}" onload="{call}"></iframe>',
        encoding="utf-8",
    )
    profile, address = f"--user-data-dir={folder / 'profile'}", (folder / "frame.html").as_uri()
    command = [CHROMIUM, *FLAGS, profile, "--dump-dom", address]
    dom = subprocess.run(command, capture_output=True, check=True, timeout=120).stdout.decode()
    report = json.loads(unquote(base64.b64decode(re.search(r"<body>([\w+/=]+)<", dom)[1])))
    assert report["errors"] == []
    return report["seen"]


@in_browser
def test_the_arrow_key_steps_through_both_games_on_a_phone(tmp_path):
    records, steps = games(), []
    for index, record in enumerate(records):
        steps += [["choose", index], *[["key", "ArrowRight"]] * len(record["turns"])]
    frames = drive(records, 390, steps, tmp_path)
    assert {(each["overflow"], each["markup"]) for each in frames} == {(0, 2)}
    seen = iter(frames)
    for record in records:
        shown, setup = next(seen), record["setup"]
        assert shown["names"] == record["strategies"]
        assert shown["lines"] == len(record["strategies"])
        assert shown["market"] == [card for row in setup["market"][::-1] for card in row]
        assert shown["prizes"] == setup.get("nobles", [0, 1, 2, 3])
        assert shown["board"] == [cell for row in setup.get("board", []) for cell in row]
        for number, turn in enumerate(record["turns"], 1):
            assert shown["result"] is None
            shown = next(seen)
            assert shown["counter"] == f"Move {number} of {len(record['turns'])}"
            assert turn["action"] in shown["said"].lower()
            assert shown["rule"] == turn.get("rule")
            assert shown["fresh"] == ([turn["revealed"]] if "revealed" in turn else [])
            assert turn.get("card") not in shown["market"]
            cells = [*turn.get("privileges", []), *turn.get("cells", []), turn.get("ability_cell")]
            assert shown["taken"] == sorted({5 * row + col for row, col in filter(None, cells)})
        assert shown["points"] == record["result"]["points"]
        assert shown["result"].startswith(record["strategies"][record["result"]["winners"][0]])


@in_browser
def test_the_controls_on_a_desktop(tmp_path):
    last = len(games()[0]["turns"])
    moves = [
        (["key", "ArrowLeft"], 0),
        (["click", "next"], 1),
        (["key", "End"], last),
        (["key", "ArrowRight"], last),
        (["click", "back"], last - 1),
        (["pointAtChart", 0.25], last // 4),
        (["slide", 20], 20),
        (["click", "play"], 20),
        (["key", "ArrowLeft"], 19),
        (["key", "Home"], 0),
        (["click", "last"], last),
        (["click", "first"], 0),
    ]
    seen = drive(games()[:1], 1280, [step for step, _ in moves], tmp_path)
    assert [each["counter"] for each in seen] == [f"Move {at} of {last}" for _, at in moves]
    assert [each["playing"] for each in seen] == [step == ["click", "play"] for step, _ in moves]
    assert {each["overflow"] for each in seen} == {0}


def test_the_page_needs_no_other_file():
    page = replay_page(games())
    assert page.isascii()
    assert set(re.findall(r"https?://[^\"]*", page)) == {"http://www.w3.org/2000/svg"}
    assert {link[0] for link in re.findall(r'(?:href|src)="([^"]+)"', page)} == {"#", "d"}
    assert page.count("</script>") == 2


def test_each_token_has_its_own_shape_and_letter():
    found = re.findall(
        r'<g id="icon-(\w+)"><path[^>]* d="([^"]+)"[^>]*><text[^>]*>(.)<', replay_page(games()[:1])
    )
    assert {kind: letter for kind, _, letter in found} == LETTERS
    assert len({shape for _, shape, _ in found}) == len(set(LETTERS.values())) == len(LETTERS)


@pytest.mark.parametrize("count", [0, MOST_GAMES + 1])
def test_too_few_or_too_many_games_are_refused(count):
    with pytest.raises(InputError, match=f"from 1 to {MOST_GAMES} games"):
        replay_page(games()[:1] * count)


def test_too_many_moves_are_refused(monkeypatch):
    monkeypatch.setattr("splendor_sim.studies.replay.page.MOST_MOVES", 10)
    with pytest.raises(InputError, match="up to 10 moves"):
        replay_page(games())
