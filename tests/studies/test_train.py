"""`train`, on a game short enough to learn in a few seconds."""

import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import splendor_sim
from splendor_sim.analysis.stats.intervals import Estimate
from splendor_sim.errors import InputError
from splendor_sim.players.master.kind import ignored_by
from splendor_sim.players.master.net.weights import parse_weights
from splendor_sim.players.master.training import train
from splendor_sim.players.master.training.mixture import draw_variant
from splendor_sim.players.master.training.optimizer import Optimizer
from splendor_sim.players.master.training.train import Trainer, ready_to_train
from splendor_sim.runs.workers import Machines
from splendor_sim.studies.train import Fit
from splendor_sim.variants.variant import make_variant
from tests.players.master.nets import FORMAT_1, playing, shipped_weights
from tests.playing import loaded, play

SHORT = {"target_points": 3, "max_turns": 80}


@pytest.fixture(autouse=True)
def short_measurement(monkeypatch):
    monkeypatch.setattr("splendor_sim.studies.train._FEWEST_FRESH_GAMES", 200)


def weights_in(path):
    return parse_weights(path.read_bytes(), path.name)


def test_a_fresh_net_learns_to_beat_a_script(cli, tmp_path):
    rules = [word for name, value in SHORT.items() for word in ("--rule", f"{name}={value}")]
    path = tmp_path / "short.npz"
    found = cli("train", "--fresh", *rules, "-n", "8k", "-o", path, "--format", "json").json()
    assert found["games"] == 8000
    assert 0.3 < found["low"] <= found["gain"] <= found["high"] and found["improved"]
    outcomes = play("splendor", [path, "greedy"], 150, rules=SHORT).log.outcomes
    assert outcomes.of(0, outcomes.twelfths).mean() / 12 > 0.6


@pytest.mark.parametrize("game", ["splendor", "duel"])
def test_the_weights_depend_on_the_seed_and_not_on_the_jobs(game, tmp_path):
    files = []
    for seed, jobs in ((0, 1), (0, 3), (1, 3)):
        path, rules = tmp_path / f"{seed}-{jobs}.npz", SHORT | {"max_turns": 30}
        found = splendor_sim.train(
            out=path, game=game, rules=rules, num_games=300, seed=seed, jobs=jobs
        )
        files.append((weights_in(path).arrays["hidden"].tobytes(), found.gain))
    assert files[0] == files[1] != files[2]


def turns_of(game, members, rules):
    return [record["turns"] for record in play(game, members, 4, rules=rules).records]


def test_training_for_another_deck_starts_from_the_very_same_play():
    cards = [dict(card) for card in make_variant("splendor", 2).components("cards")][5:]
    for card in cards[::3]:
        card["points"] += 1
    variant = make_variant("splendor", 2, {"face_up": [6, 2, 5]}, {"cards": cards})
    start = playing(ready_to_train(shipped_weights("splendor", is_general=True), variant))
    started, master = (
        play("splendor", [each, "greedy"], 4, rules=variant.house_rules, components=variant.custom)
        for each in (start, "master")
    )
    assert [each["turns"] for each in started.records] == [each["turns"] for each in master.records]


@pytest.mark.parametrize(
    ("game", "players", "target"), [("splendor", 3, 15), ("splendor", 3, 30), ("duel", 2, 24)]
)
def test_weights_of_format_1_keep_most_of_their_strength_in_format_2(game, players, target):
    rules, old = {"target_points": target}, FORMAT_1[game, players]
    start = ready_to_train(weights_in(old), make_variant(game, players, rules))
    outcomes = play(game, [playing(start), *[old] * (players - 1)], 100, rules=rules).log.outcomes
    assert start.format == 2 and outcomes.of(0, outcomes.twelfths).mean() / 12 > 0.6 / players


def test_general_weights_learn_from_many_variants_and_suit_them(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("splendor_sim.studies.train._VARIANTS_MEASURED", 2)
    path, drawn = tmp_path / "general.npz", []
    monkeypatch.setattr(
        train, "draw_variant", lambda *given: drawn.append(draw_variant(*given)) or drawn[-1]
    )
    found = splendor_sim.train(FORMAT_1["duel", 2], path, general=True, num_games=256, jobs=1)
    assert len(set(drawn)) > 2 and weights_in(path).is_general == found.adopted
    assert "give no rules" in cli("train", "--general", "--rule", "gold=2", "-o", path).stderr


def test_a_fit_that_does_worse_gives_way_to_the_start(cli, tmp_path, monkeypatch):
    path, rules = tmp_path / "long.npz", {"target_points": 26}
    command = "train", "--rule", "target_points=26", "-o", path, "--format", "json"
    with monkeypatch.context() as patch:
        patch.setattr(Optimizer, "rescale", lambda optimizer: optimizer.embeddings[::2].fill(0))
        done = cli(*command, "-n", 64)
    assert done.exit_code == 0 and "holds the weights that the training began with" in done.stderr
    assert done.json()["high"] < 0 and not done.json()["adopted"]
    kept, master = (turns_of("splendor", [each, "greedy"], rules) for each in (path, "master"))
    assert kept == master
    assert cli(*command, "-n", 64).json() == done.json()
    longer = cli(*command, "-n", 128).json()
    assert longer["games"] == 128 and longer["low"] > done.json()["high"]


def test_unfinished_games_are_not_losses(tmp_path, monkeypatch):
    for name in ("fit", "rescale"):
        monkeypatch.setattr(Optimizer, name, lambda *_: None)
    found = splendor_sim.train(out=tmp_path / "same.npz", rules={"max_turns": 54}, num_games=1)
    assert found.gain.value == 0 and found.adopted


def test_an_interrupted_or_killed_training_ends_as_an_undisturbed_one(tmp_path, monkeypatch):
    monkeypatch.setattr("splendor_sim.players.master.training.train._ROUNDS_PER_EPOCH", 2)
    monkeypatch.setattr("splendor_sim.players.master.training.train._TASKS_PER_ROUND", 2)
    settings = {"rules": SHORT, "num_games": 600, "jobs": 2}
    whole, stopped, killed = (tmp_path / f"{name}.npz" for name in ("whole", "stopped", "killed"))
    assert splendor_sim.train(out=whole, **settings).adopted
    epoch = Trainer.epoch

    def interrupted(rounds):
        """Trains until the end of so many rounds. Returns the games that were saved."""

        def count(games):
            if next(left, None) is None:
                if stopped.exists():
                    shutil.copy(stopped, killed)  # What a kill would leave.
                raise KeyboardInterrupt

        left = iter(range(rounds - 1))
        with monkeypatch.context() as patch:
            patch.setattr(Trainer, "epoch", lambda *given: epoch(*given[:2], count))
            with pytest.raises(KeyboardInterrupt, match=r"games\. The same command carries on"):
                splendor_sim.train(out=stopped, **settings)
        return weights_in(stopped).training["games"]

    assert [interrupted(rounds) for rounds in (1, 4, 3)] == [0, 256, 512]
    for path in (stopped, killed):
        splendor_sim.train(out=path, **settings)
        assert path.read_bytes() == whole.read_bytes()


def test_it_trains_on_only_when_asked_for_more(tmp_path):
    path, rules = tmp_path / "mine.npz", SHORT | {"face_up": [6, 6, 6]}
    first = splendor_sim.train(out=path, rules=rules, num_games=100)
    finished = path.read_bytes()
    assert splendor_sim.train(out=path, rules=rules, num_games=64) == first
    assert path.read_bytes() == finished
    assert splendor_sim.train(out=path, rules=rules, num_games=200).games == 200
    assert list(tmp_path.iterdir()) == [path]


def test_a_second_training_of_one_file_is_refused(tmp_path, monkeypatch):
    path, link, fit = tmp_path / "mine.npz", tmp_path / "link.npz", Optimizer.fit
    link.symlink_to(path)
    refusals = []

    def second(name):
        with pytest.raises(InputError) as refusal:
            splendor_sim.train(out=name, rules=SHORT, num_games=64, seed=1)
        refusals.append(str(refusal.value))

    def fit_while_others_try(*arguments):
        for name in (path, link):
            other = threading.Thread(target=second, args=[name])
            other.start()
            other.join()
        fit(*arguments)

    monkeypatch.setattr(Optimizer, "fit", fit_while_others_try)
    splendor_sim.train(out=path, rules=SHORT, num_games=64)
    assert len(refusals) == 2 and "another command is training it" in refusals[0]
    assert weights_in(path).training["seed"] == 0


def test_a_refit_waits_for_the_command_that_is_making_it(tmp_path, monkeypatch):
    start, variant = loaded("master", "splendor"), make_variant("splendor", 2, SHORT)
    fit = Fit(start, variant, tmp_path / "fit.npz", 0, Machines(1))
    is_waiting, waited = threading.Event(), []
    monkeypatch.setattr("splendor_sim.studies.train.note", lambda text: is_waiting.set())
    with ThreadPoolExecutor(1) as other:

        def start_another(*_):
            waited.append(other.submit(fit.run, 64, waits=True))
            assert is_waiting.wait(60)

        monkeypatch.setattr(Optimizer, "rescale", start_another)
        first = fit.run(64)
    assert [each.result() for each in waited] == [first]


def test_weights_trained_under_limits_keep_to_them(tmp_path):
    start, path = tmp_path / "pure.toml", tmp_path / "pure.npz"
    start.write_text(
        'extends = "master"\n[parameters]\nafter = 99\n'
        '[[forbid]]\ndo = "reserve"\nwhen = "turn > after"\n'
    )
    splendor_sim.train(f"{start}:after=0,see_nobles=0", path, num_games=128)
    start.unlink()
    played = play("splendor", [path, path], 4)
    assert ("see_nobles", 0) in played.strategies[0].parameters
    turns = [turn for record in played.records for turn in record["turns"]]
    assert not any(turn["action"] == "reserve" and not turn.get("blind") for turn in turns)
    run = splendor_sim.simulate([path, "greedy"], 2, out=tmp_path / "run")
    assert "not trained" not in run.report()


def test_weights_trained_to_see_again_are_not_blinded_by_their_file(tmp_path):
    start, path = tmp_path / "blind.toml", tmp_path / "seeing.npz"
    start.write_text('extends = "master"\n[parameters]\nsee_nobles = 0\n')
    splendor_sim.train(f"{start}:see_nobles=1", path, rules=SHORT, num_games=64)
    assert ignored_by(loaded(path, "splendor")) == weights_in(path).ignored == ()


def test_training_does_not_advise_training(cli, tmp_path):
    done = cli("train", "--rule", "target_points=3", "-n", "64", "-o", tmp_path / "mine.npz")
    assert "Measuring" in done.stderr and "not trained" not in done.stderr


def test_it_replaces_no_file_but_its_own(tmp_path):
    path, notes = tmp_path / "mine.npz", tmp_path / "notes.npz"
    splendor_sim.train(out=path, rules=SHORT, num_games=64)
    notes.write_text("mine")
    before = path.read_bytes()
    for arguments, cause in [
        ({"out": path, "seed": 1}, "another training"),
        ({"strategy": path, "out": path}, "would damage an input"),
        ({"out": notes}, "not a weights file"),
        ({"out": tmp_path / "mine.toml"}, r"ends in \.npz"),
        ({"strategy": "expert", "out": tmp_path / "new.npz"}, "no weights to train"),
        ({"strategy": path, "out": tmp_path / "new.npz", "game": "duel"}, "cannot play"),
        ({"strategy": path, "out": tmp_path / "new.npz", "players": 3}, "trained for 2 players"),
    ]:
        with pytest.raises(InputError, match=cause):
            splendor_sim.train(**arguments, rules=SHORT, num_games=64)
    assert (path.read_bytes(), notes.read_text()) == (before, "mine")
    assert not (tmp_path / "new.npz").exists()


@pytest.mark.parametrize(
    ("low", "high", "opening"),
    [(0.01, 0.05, "It is stronger"), (-0.01, 0.05, "No gain"), (-0.05, -0.01, "It is weaker")],
)
def test_only_a_gain_that_the_fresh_deals_show_is_claimed(low, high, opening, tmp_path):
    gain = Estimate((low + high) / 2, low, high)
    found = splendor_sim.Training(make_variant("splendor", 2), 0, "master", tmp_path, 10, 10, gain)
    assert found.document().sections[0].answer.startswith(opening)
    assert found.improved == (low > 0)
