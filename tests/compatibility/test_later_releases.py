"""What a later release might change must leave stored runs as they are."""

import dataclasses

import pytest

import splendor_sim
from splendor_sim.games.columns import column
from splendor_sim.games.splendor import ruleset as game
from splendor_sim.variants.variant import Variant


@pytest.fixture
def folder(tmp_path):
    splendor_sim.simulate(["greedy", "random"], 20, out=tmp_path / "run", rules={"gold": 4})
    return tmp_path / "run"


def extended(folder):
    return splendor_sim.simulate(["greedy", "random"], 40, out=folder, rules={"gold": 4})


def test_a_new_key_in_new_manifests(folder, monkeypatch):
    as_now = Variant.to_json
    monkeypatch.setattr(Variant, "to_json", lambda self: as_now(self) | {"new": 1})
    assert splendor_sim.load(folder).games == 20
    assert extended(folder).games == 40
    assert not (folder / "set-aside").exists()


def test_a_new_column_in_new_runs(small_parts, folder, monkeypatch):
    from splendor_sim.engine.compiled import compiled_variant

    def results(variant, as_now=game.RULESET.results):
        return [*as_now(variant), column("new", "mover.reserved")]

    monkeypatch.setattr(game, "RULESET", dataclasses.replace(game.RULESET, results=results))
    compiled_variant.cache_clear()
    try:
        fresh = splendor_sim.simulate(["greedy", "random"], 2, out=folder.parent / "fresh")
        assert "new" in fresh.results.collect().columns
        assert len(list(splendor_sim.records(folder, "0-19"))) == 20
        assert "new" not in extended(folder).results.collect().columns
    finally:
        compiled_variant.cache_clear()
