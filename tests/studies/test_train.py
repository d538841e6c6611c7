"""`train`, on a game short enough to learn in a few seconds."""

import pytest

import splendor_sim
from splendor_sim.analysis.stats.intervals import Estimate
from splendor_sim.errors import InputError
from splendor_sim.players.master.kind import ignored_by
from splendor_sim.players.master.training import Trainer
from splendor_sim.players.master.weights import parse_weights
from splendor_sim.studies.train import study
from splendor_sim.studies.train.report import document
from splendor_sim.variants.variant import make_variant
from tests.playing import loaded, play

SHORT = {"target_points": 3, "max_turns": 80}


@pytest.fixture(autouse=True)
def short_measurement(monkeypatch):
    monkeypatch.setattr(study, "_GAMES_MEASURED", (200, 200))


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
        splendor_sim.train(out=path, game=game, rules=rules, num_games=300, seed=seed, jobs=jobs)
        files.append(weights_in(path).arrays["hidden"].tobytes())
    assert files[0] == files[1] != files[2]


def test_it_carries_on_after_ctrl_c_and_trains_on_when_asked_for_more(tmp_path, monkeypatch):
    path, played, play_round = tmp_path / "mine.npz", [], Trainer.round

    def interrupted(trainer, games, *arguments):
        if len(played) == 3:
            played.append(None)
            raise KeyboardInterrupt
        played.append(games)
        play_round(trainer, games, *arguments)

    monkeypatch.setattr(Trainer, "round", interrupted)
    with pytest.raises(KeyboardInterrupt, match=r"after 256 games\. The same command carries on"):
        splendor_sim.train(out=path, rules=SHORT, num_games=600)
    assert splendor_sim.train(out=path, rules=SHORT, num_games=600).games == 600
    assert played[4].start == 256
    finished = path.read_bytes()
    splendor_sim.train(out=path, rules=SHORT, num_games=600)
    assert path.read_bytes() == finished
    assert splendor_sim.train(out=path, rules=SHORT, num_games=700).games == 700


def test_weights_trained_under_limits_keep_to_them(tmp_path):
    start, path = tmp_path / "pure.toml", tmp_path / "pure.npz"
    start.write_text(
        'extends = "master"\n[parameters]\nafter = 99\n'
        '[[forbid]]\ndo = "reserve"\nwhen = "turn > after"\n'
    )
    splendor_sim.train(f"{start}:after=0,see_nobles=0", path, rules=SHORT, num_games=128)
    start.unlink()
    played = play("splendor", [path, path], 20, rules=SHORT)
    assert ("see_nobles", 0) in played.strategies[0].parameters
    turns = [turn for record in played.records for turn in record["turns"]]
    assert not any(turn["action"] == "reserve" and not turn.get("blind") for turn in turns)
    run = splendor_sim.simulate([path, "greedy"], 2, rules=SHORT, out=tmp_path / "run")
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
    found = study.Training(make_variant("splendor", 2), 0, "master", tmp_path, 10, 10, gain)
    assert document(found).sections[0].answer.startswith(opening)
    assert found.improved == (low > 0)
