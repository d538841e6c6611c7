"""The app's addresses: four pages, and the requests in JSON that they make."""

import json
import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from flask import Flask, Response, g, jsonify, redirect, request
from msgspec import Meta
from werkzeug.exceptions import HTTPException

from splendor_sim.app import pages
from splendor_sim.app.game_in_progress import check_name
from splendor_sim.app.hints import adviser
from splendor_sim.app.jobs import Jobs, Waiting
from splendor_sim.app.live_game import LiveGame
from splendor_sim.app.offer import Offer
from splendor_sim.app.real_game import RealGame
from splendor_sim.app.saved_games import GameInUse, NoSuchGame, Notes, OpenGame, SavedGames
from splendor_sim.app.starts import (
    Count,
    Layout,
    never_shown,
    record_before,
    record_from,
    record_of_layout,
)
from splendor_sim.errors import InputError, RunError
from splendor_sim.files.text import decoded
from splendor_sim.files.values import whole_number
from splendor_sim.language.model import Strategy
from splendor_sim.notation.checking import start_of, variant_of
from splendor_sim.notation.position import Position
from splendor_sim.notation.record_files import record_file_of
from splendor_sim.notation.records import Record
from splendor_sim.notation.referee import Foul
from splendor_sim.notation.turns import Json
from splendor_sim.notation.wording import listed
from splendor_sim.players.external.hosting import Host
from splendor_sim.players.master.kind import Judge, without_think
from splendor_sim.players.registry import any_foreign, compile_for, player_for
from splendor_sim.rendering.html import fill
from splendor_sim.studies.advise.study import STAGES
from splendor_sim.studies.review.report import commentary
from splendor_sim.studies.review.study import review
from splendor_sim.variants.variant import Variant
from splendor_sim.viewer import page as replay

MOST_BYTES = 1_000_000
MOST_MOVES_REVIEWED = 1000
MOST_GAMES_UPLOADED = 50
_STATUS = {NoSuchGame: 404, GameInUse: 409, InputError: 400, Foul: 400, RunError: 500}

Body = TypeVar("Body")
Names = Annotated[list[str], Meta(max_length=8)]


class _Request(msgspec.Struct, forbid_unknown_fields=True, rename="camel"):
    pass


class _Settings(_Request):
    game: str
    players: Count
    rules: dict[str, str | int]


class _NewGame(_Request):
    """A game against strategies, or with a `layout` a real one. `names` has one for each seat."""

    settings: _Settings
    names: Names
    seat: Count
    layout: Layout | None = None


class _PlayOn(_Request):
    move: int
    names: Names
    seat: Count
    is_real: bool = False


class _Upload(_Request):
    content: bytes


class _Change(_Request):
    """Something that the person does in a game. `do` says which of the other fields matter."""

    version: str
    do: Literal[
        "choose", "move", "undo", "resign", "draw", "tokens", "buy-blind", "correct", "mend",
        "catch-up", "set-up",
    ]  # fmt: skip
    actions: tuple[int, ...] = ()
    text: str = ""
    card: int | None = None
    tokens: tuple[str, ...] = ()
    number: Annotated[int, Meta(ge=0)] = 0
    was_left_out: bool = False
    layout: Layout | None = None


def _body(kind: type[Body]) -> Body:
    try:
        return msgspec.json.decode(request.get_data(), type=kind)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(f"the request is not as expected: {error}") from None


def _page(template: str, title: str, data: Json) -> str:
    packages = [__package__, replay.__package__]
    return fill(template, packages, title=title, data=data, nonce=g.nonce)


def _refusal(error: Exception) -> tuple[Response, int]:
    if isinstance(error, HTTPException):
        status, reason = error.code or 500, str(error.description)
        if status == 413:
            reason = f"a request has at most {MOST_BYTES:,} bytes"
    else:
        status = next(code for kind, code in _STATUS.items() if isinstance(error, kind))
        reason = str(error)
    is_api = request.path.startswith("/api/")
    return jsonify(error=reason) if is_api else Response(reason, mimetype="text/plain"), status


class WebApp:
    """Serves the games of one folder. A request that has to wait gets 202, and is made again."""

    def __init__(
        self,
        offer: Offer,
        folder: Path,
        new_host: Callable[[], Host],
        jobs: int | None,
        seed: int | None,
    ) -> None:
        self._seed = seed
        self._offer, self._new_host, self._cores = offer, new_host, jobs
        self._saved, self._jobs = SavedGames(folder, self._resumed), Jobs()
        self.flask = app = Flask(__name__, static_folder=None)
        app.config["MAX_CONTENT_LENGTH"] = MOST_BYTES
        app.json.sort_keys = False  # type: ignore[attr-defined]
        game, shelved = "games/<int:number>", "<any(games, source):shelf>/<int:number>"
        app.get("/")(self._home)
        app.get("/set-up")(self._set_up_page)
        app.get(f"/{game}")(self._game_page)
        app.get(f"/{shelved}/review")(self._review_page)
        app.get(f"/{shelved}/record")(self._download)
        app.post("/api/components")(self._components)
        app.post("/api/games")(self._start)
        app.post("/api/uploads")(self._upload)
        app.get(f"/api/{game}")(self._state)
        app.post(f"/api/{game}")(self._change)
        app.get(f"/api/{game}/set-up")(self._set_up)
        app.get(f"/api/{game}/advice")(self._advice)
        app.get(f"/api/{shelved}/replay")(self._replay)
        app.get(f"/api/{shelved}/review")(self._review)
        app.post(f"/api/{shelved}/play-on")(self._play_on)
        for kind in (HTTPException, *_STATUS):
            app.register_error_handler(kind, _refusal)
        app.register_error_handler(Waiting, lambda wait: (vars(wait.progress), 202))

    def close(self) -> None:
        self._jobs.close()
        self._saved.close()

    # Pages.

    def _home(self) -> str:
        source = self._offer.source and self._offer.source.listing
        data = {"offer": self._offer.as_json(), "saved": self._saved.listing(), "source": source}
        return _page("home.html", "splendor-sim", data | {"folder": self._saved.folder.name})

    def _set_up_page(self) -> str:
        return _page("set_up.html", "Set up a real game", {})

    def _game_page(self, number: int) -> Any:
        record, notes = self._saved.read(number)
        if not notes or (record.get("result") and not notes.is_real):
            return redirect(f"/games/{number}/review")
        return _page("game.html", "splendor-sim", {"number": number})

    def _review_page(self, shelf: str, number: int) -> str:
        data = {"address": f"{shelf}/{number}", "offer": self._offer.as_json()}
        return _page("review.html", "Review", data)

    def _download(self, shelf: str, number: int) -> Response:
        attachment = {"Content-Disposition": f'attachment; filename="game-{number}.json"'}
        text = json.dumps(self._record(shelf, number, seconds=60)[0]) + "\n"
        return Response(text, headers=attachment, mimetype="application/json")

    # Starting games.

    def _prepare(
        self, variant: Variant, players: Sequence[Strategy] = (), judges: bool = False, **wait: Any
    ) -> None:
        """Raises `Waiting` until the engine is compiled, and these players can play, or judge."""
        text = "Getting {} ready. The first time takes a little while."
        own = tuple(
            dict.fromkeys(without_think(each) for each in players if not any_foreign([each]))
        )

        def prepare() -> None:
            compile_for(own, variant)
            for strategy in own:
                player_for(strategy, variant)
                if judges:
                    Judge(strategy, variant)

        names = listed([each.label for each in own]) or "the table"
        self._jobs.result("preparing", (variant, own, judges), prepare, text.format(names), **wait)

    def _components(self) -> Json:
        variant = self._offer.variant(*msgspec.structs.astuple(_body(_Settings)))
        with suppress(Waiting):  # It can get ready while the table is being set up.
            self._prepare(variant, [self._offer.judge_for(variant.game)], judges=True, seconds=0.2)
        return pages.components_data(variant)

    def _start(self) -> Json:
        asked = _body(_NewGame)
        variant = self._offer.variant(*msgspec.structs.astuple(asked.settings))
        seats = self._seats(variant, asked.names, asked.seat, asked.layout is not None)
        if asked.layout:
            record = record_of_layout(asked.layout, variant, asked.names)
            return self._added(OpenGame(RealGame(record, asked.seat)))
        deal = partial(LiveGame.dealt, variant, seats, asked.names[asked.seat])
        return self._added(self._begun(deal))

    def _play_on(self, shelf: str, number: int) -> Json:
        asked, (record, _) = _body(_PlayOn), self._record(shelf, number)
        seats = self._seats(variant_of(record), asked.names, asked.seat, asked.is_real)
        begun, _ = record_before(record, asked.move, 0)
        if asked.is_real:
            return self._added(OpenGame(RealGame({**begun, "strategies": asked.names}, asked.seat)))
        resume = partial(LiveGame.resumed, begun, seats, asked.names[asked.seat])
        return self._added(self._begun(resume))

    def _resumed(self, record: Json, notes: Notes) -> OpenGame:
        names = record["strategies"]
        seats = self._seats(variant_of(record), names, notes.seat, notes.is_real)
        if notes.is_real:
            return OpenGame(RealGame(record, notes.seat, notes.waiting))
        if record.get("result"):
            raise InputError("the game is over; open its review to play on from any move")
        turns = [notes.secret_turns.get(index, turn) for index, turn in enumerate(record["turns"])]
        return self._begun(
            partial(LiveGame.resumed, record | {"turns": turns}, seats, names[notes.seat])
        )

    def _seats(
        self, variant: Variant, names: Sequence[str], seat: int, is_real: bool
    ) -> list[Strategy | None]:
        """Checks who is to play, and gets them ready. A person's seat has None."""
        if len(names) != variant.players:
            raise InputError(f"this game is for {variant.players} players")
        whole_number(seat, 0, variant.players - 1, "the seat")
        seats = []
        for place, name in enumerate(names):
            check_name(name)
            is_person = is_real or place == seat
            seats.append(None if is_person else self._offer.opponent(name, variant.game))
        self._prepare(variant, [each for each in seats if each])
        return seats

    def _begun(self, make: Callable[[Host, int], LiveGame]) -> OpenGame:
        host = self._new_host()
        try:
            game = make(host, self._new_seed())
            game.begin()
        except BaseException:
            host.close()
            raise
        return OpenGame(game, host)

    def _new_seed(self) -> int:
        return secrets.randbits(62) if self._seed is None else self._seed

    def _added(self, game: OpenGame) -> Json:
        return {"address": f"/games/{self._saved.add(game)}"}

    # A game in progress.

    def _state(self, number: int) -> Json:
        with self._saved.opened(number) as opened:
            is_known = request.args.get("version") == opened.version
            return {"version": opened.version} | ({} if is_known else pages.game_data(opened.game))

    def _change(self, number: int) -> Json:
        asked = _body(_Change)
        with self._saved.opened(number) as opened:
            _check_version(opened, asked.version)
            try:
                _obey(opened, asked)
            except RunError:  # The person's move stands, though an opponent has failed.
                self._saved.save(number, opened)
                raise
            self._saved.save(number, opened)
            return {"version": opened.version} | pages.game_data(opened.game)

    def _set_up(self, number: int) -> Json:
        with self._saved.opened(number) as opened:
            game = _real(opened)
            layout = msgspec.to_builtins(game.layout())
            data = {"version": opened.version, "names": game.names, "seat": game.seat}
            return data | {"layout": layout, "components": pages.components_data(game.variant)}

    def _advice(self, number: int) -> Json:
        stage = whole_number(request.args.get("stage", "0"), 0, len(STAGES) - 1, "the stage")
        version = request.args.get("version", "")
        with self._saved.opened(number) as opened:
            _check_version(opened, version)
            judge = without_think(self._offer.judge_for(opened.game.variant.game))
            search = partial(
                adviser(opened.game, judge, self._cores if stage else 1), STAGES[stage]
            )
        self._prepare(opened.game.variant, [judge], judges=True)
        queue, key = "searching" if stage else "glancing", (version, stage)
        hints = self._jobs.result(queue, key, search, "Thinking", lambda: opened.version == version)
        told = {"judge": judge.label, "positions": STAGES[stage], "stages": len(STAGES)}
        return pages.hints_data(hints) | told

    # Reviews.

    def _record(self, shelf: str, number: int, **wait: Any) -> tuple[Json, list[int]]:
        """Gives a record that a page may have, and the cards in it that are only guessed."""
        if shelf == "games":
            record, notes = self._saved.read(number)
            if not notes:
                return record, []
            blind = never_shown(_start_of(record), record, notes.seat)
            if blind and not (notes.is_real or record.get("result")):
                raise InputError("that would show a rival's blind card, so finish the game first")
            return record, blind * notes.is_real
        if not (source := self._offer.source):
            raise NoSuchGame("the server was started without a run or record file")
        if source.position and not number:
            record = record_from(source.position, self._new_seed())
            return record, never_shown(_start_of(record), record, source.position.seat)
        read = partial(source.record, number)
        return self._jobs.result("reading", number, read, "Reading the game", **wait), []

    def _upload(self) -> Json:
        content = _body(_Upload).content
        read = partial(_games_in, content)
        records = self._jobs.result("reading", content, read, "Checking the file")
        numbers = list(map(self._saved.add, records))
        return {"address": "/" if numbers[1:] else f"/games/{numbers[0]}/review"}

    def _replay(self, shelf: str, number: int) -> Json:
        record, guessed = self._record(shelf, number)
        self._prepare(variant_of(record))
        return replay.page_data([record], None, guessed) | {"game": record["game"]}

    def _review(self, shelf: str, number: int) -> Json:
        record, guessed = self._record(shelf, number)
        if len(record["turns"]) > MOST_MOVES_REVIEWED:
            limit = f"the app rates games of up to {MOST_MOVES_REVIEWED:,} moves"
            raise InputError(f"{limit}; `splendor-sim review` takes longer ones")
        judge = self._offer.judge_for(record["game"])
        self._prepare(variant_of(record), [judge], judges=True)

        def reviewed() -> Json:
            found = review(record, judge=judge, jobs=self._cores)
            return replay.page_data([record], commentary(found), guessed)

        return self._jobs.result("reviewing", json.dumps(record), reviewed, "Rating the moves")


def _start_of(record: Record) -> Position | None:
    return start_of(record, variant_of(record))


def _games_in(content: bytes) -> list[Json]:
    """Checks the games of a record file that a page has sent."""
    file = record_file_of("the file", decoded(content, "the file"))
    for fault in file.faults():
        raise InputError(fault)
    if file.count > MOST_GAMES_UPLOADED:
        limit = f"a page opens files of up to {MOST_GAMES_UPLOADED} games"
        raise InputError(f"{limit}; `splendor-sim serve FILE` takes larger ones")
    return list(file)


def _check_version(opened: OpenGame, version: str) -> None:
    if version != opened.version:
        raise GameInUse("the game has moved on, perhaps in another tab")


def _real(opened: OpenGame) -> RealGame:
    if not isinstance(opened.game, RealGame):
        raise InputError("that can be done only in a real game")
    return opened.game


def _obey(opened: OpenGame, asked: _Change) -> None:
    game = opened.game
    match asked:
        case _Change(do="choose"):
            game.choose(asked.actions)
        case _Change(do="move"):
            game.move(asked.text)
        case _Change(do="undo"):
            game.undo()
        case _Change(do="resign"):
            game.resign()
        case _Change(do="draw"):
            _real(opened).name_draw(asked.card)
        case _Change(do="tokens"):
            _real(opened).name_tokens(asked.tokens)
        case _Change(do="buy-blind", card=int(card)):
            _real(opened).buy_blind(asked.number, card)
        case _Change(do="correct", card=int(card)):
            _real(opened).correct_card(asked.number, card)
        case _Change(do="mend"):
            _real(opened).mend(asked.number, asked.was_left_out)
        case _Change(do="catch-up"):
            _real(opened).catch_up(asked.number)
        case _Change(do="set-up", layout=Layout() as layout):
            names = game.record()["strategies"]
            _real(opened).set_up_again(record_of_layout(layout, game.variant, names))
        case _:
            raise InputError(f"the request to {asked.do} is not complete")
