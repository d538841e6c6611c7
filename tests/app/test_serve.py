"""The server, asked as a page asks it, and as no page should."""

import base64
import json
import re
import threading

import pytest

import splendor_sim
from splendor_sim.app.jobs import Jobs, Waiting
from splendor_sim.notation.position import cards_by_id
from splendor_sim.notation.wording import card_text
from splendor_sim.progress import progress_bar
from splendor_sim.variants.variant import make_variant
from tests.app.conftest import RECORDS, Server


def new_game(against="greedy", seat=0, **rules):
    names = ["Ann", against][:: -1 if seat else 1]
    return {
        "settings": {"game": "splendor", "players": 2, "rules": rules},
        "names": names,
        "seat": seat,
    }


def started(server, *arguments, **options):
    address = server.ask("games", new_game(*arguments, **options))["address"][1:]
    return address, server.ask(address)


def test_no_answer_shows_a_blind_card_and_a_killed_server_keeps_it(server):
    address, state = started(server, "blind", seat=1)
    secrets = json.loads(server.saved(address).read_text())["table"]["secret_turns"]
    server.kill_and_restart()
    again = server.ask(address)
    assert again == state | {"version": again["version"]}
    moved = server.ask(address, {"version": again["version"], "do": "move", "text": "take wbg"})
    kept = json.loads(server.saved(address).read_text())["table"]["secret_turns"]
    assert len(kept) == 2 and kept["0"] == secrets["0"]

    paths = [f"advice?version={moved['version']}&stage=0", "replay", "review"]
    answers = [state, moved, *(server.ask(f"{address}/{path}") for path in paths)]
    pages = [server.send(path).text for path in ("/", f"/{address}", f"/{address}/record")]
    sent = json.dumps(answers) + "".join(pages)
    for card in (turn["card"] for turn in kept.values()):
        assert not re.search(rf'card:{card}\b|"card": {card}\b', sent)
        assert card_text(cards_by_id(make_variant("splendor", 2))[card]) not in sent
    assert "table" not in json.loads(server.send("/source/1/record").text)
    (record,) = splendor_sim.records(server.saved(address))
    assert ["card" in turn for turn in record["turns"]] == [False] * 3
    undone = server.ask(address, {"version": moved["version"], "do": "undo"})
    assert undone["log"] == state["log"]


def test_a_tab_that_is_out_of_date_cannot_move(server):
    address, state = started(server)
    take = {"version": state["version"], "do": "choose", "actions": state["choices"][-1]["actions"]}
    server.ask(address, take)
    assert "another tab" in server.ask(address, take, status=409)["error"]
    assert len(server.ask(address)["log"]) == 2


def test_bad_requests_are_refused_with_their_cause_and_change_nothing(server):
    address, state = started(server)
    before, now = server.saved(address).read_text(), {"version": state["version"]}
    layout = {"market": [[0, 0, 1, 2], [], []], "tiles": {}}
    for path, body, status, cause in [
        ("games", new_game("blind.py"), 400, "not on offer"),
        ("games", new_game("exec:touch made"), 400, "not on offer"),
        ("games", new_game(target_points=999), 400, "target_points"),
        ("games", new_game() | {"names": ["A\nB", "greedy"]}, 400, "one line"),
        ("games", new_game() | {"cards": "blind.py"}, 400, "unknown field `cards`"),
        ("games", new_game() | {"layout": layout}, 400, "dealt twice"),
        ("games", b"[" * 100_000, 400, "not as expected"),
        ("games", b'{"names": ["\xff"]}', 400, "not as expected"),
        ("games", b" " * 1_000_001, 413, "at most 1,000,000 bytes"),
        ("uploads", {"content": base64.b64encode(b"{}").decode()}, 400, "not a game record"),
        (address, now | {"do": "choose", "actions": [0]}, 400, "not open now"),
        (address, now | {"do": "move", "text": "take 3 red"}, 400, "rule S8"),
        (address, now | {"do": "draw", "card": 1}, 400, "only in a real game"),
        (f"{address}/advice?stage=9", None, 400, "the stage"),
        ("games/999", None, 404, "no saved game 999"),
        ("games/..%2Fblind.py", None, 404, "not found"),
        ("source/3/review", None, 404, "the games are 0 to 2"),
    ]:
        assert cause in server.ask(path, body, status)["error"]
    assert server.saved(address).read_text() == before and not (server.folder / "made").exists()


def test_other_sites_and_host_names_are_refused(server):
    assert server.link == f"{server.address}/"
    assert server.send("/", Host=f"localhost:{server.port}").status == 200
    for headers, status in [
        ({"Host": f"other.example:{server.port}"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec_Fetch_Site": "same-site"}, 403),
        ({"Content_Type": "text/plain"}, 415),
    ]:
        assert server.send("/api/games", new_game(), **headers).status == status
    assert "frame-ancestors 'none'" in server.send("/").getheader("Content-Security-Policy")


def test_with_host_the_link_has_a_secret_and_a_qr_code(tmp_path):
    server = Server(tmp_path, RECORDS / "duel.txt", "--host", "127.0.0.1")
    try:
        path = server.link.removeprefix(server.address)
        assert re.fullmatch(r"/source/0/review\?key=[\w-]{22}", path)
        assert {server.send(each).status for each in ("/", "/?key=%C3%A9", "/api/games/1")} == {403}
        cookie = server.send(path).getheader("Set-Cookie")
        assert "HttpOnly" in cookie and "SameSite=Strict" in cookie
        assert server.send("/", Cookie=cookie.partition(";")[0]).status == 200
        assert server.send(path, Host="other.example").status == 403
        assert "\N{FULL BLOCK}" in server.process.stdout.readline()
    finally:
        server.kill()


def test_bad_options_are_refused_before_it_listens(cli, server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for arguments, message in [
        (("--port", server.port), "cannot listen"),
        (("--port", 70_000), "the port"),
        (("missing.json",), "no such file"),
        (("--rule", "gems=0"), "gems"),
        (("--against", "nobody"), "unknown strategy"),
    ]:
        refused = cli("serve", "--no-browser", *arguments)
        assert refused.exit_code == 2 and message in refused.stderr


def test_a_long_search_holds_up_no_other_queue_and_stale_work_is_dropped():
    jobs, begun, ended, ran = Jobs(), threading.Event(), threading.Event(), []

    def long_search():
        with progress_bar(10, "Training", enabled=False) as advance:
            advance(4)
            begun.set()
            ended.wait()

    def progress(*job):
        with pytest.raises(Waiting) as waiting:
            jobs.result("searching", *job, seconds=0)
        return tuple(vars(waiting.value.progress).values())

    try:
        progress("long", long_search, "Thinking")
        begun.wait()
        assert progress("long", long_search, "Thinking") == ("Training", 4, 10)
        progress("stale", lambda: ran.append(1), "Thinking", lambda: False)
        assert jobs.result("glancing", "quick", lambda: 7, "Thinking", seconds=60) == 7
        texts = [progress(nth, int, "Thinking")[0] for nth in range(9)]
        assert texts == ["Thinking"] * 7 + ["Waiting for other tabs"] * 2
    finally:
        ended.set()
    assert jobs.result("searching", 0, int, "Thinking", seconds=60) == 0 and not ran
    jobs.close()


def test_a_blind_card_of_a_position_is_drawn_unseen_and_stays_so(tmp_path):
    record = next(splendor_sim.records(RECORDS / "splendor.txt"))
    splendor_sim.replay(record, format="position", move=11, out=tmp_path / "table.toml")
    server = Server(tmp_path, "table.toml")
    try:
        (frame,) = server.ask("source/0/replay")["games"][0]["frames"]
        asked = {"move": 1, "names": ["Ann", "random"], "seat": 0}
        address = server.ask("source/0/play-on", asked)["address"][1:]
        for table in (frame, server.ask(address)["frames"][0]):
            assert table["players"][1]["reserved"] == [[None, True, 1]]
        assert "finish the game first" in server.ask(f"{address}/replay", status=400)["error"]
        assert server.send(f"/{address}/record").status == 400
    finally:
        server.kill()


def test_a_saved_game_that_is_damaged_is_named_and_left_alone(server):
    address, _ = started(server)
    for text in ("{", server.saved(address).read_text().replace('"market": [[', '"market": [[5, ')):
        server.saved(address).write_text(text)
        assert re.search("cannot be read|must show", server.ask(address, status=400)["error"])
        assert server.send("/").status == 200 and server.saved(address).read_text() == text
