from pathlib import Path

import pytest

import splendor_sim


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Runs go under the working folder."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def study():
    """Runs a file of one study with these lines, and gives what JSON has for it."""

    def run(lines, **options):
        Path("e.toml").write_text(f"[[study]]\n{lines}", encoding="utf-8")
        found = splendor_sim.run_experiment("e.toml", jobs=1, **options)
        return found.document().data["experiments"][0]["studies"][0]

    return run
