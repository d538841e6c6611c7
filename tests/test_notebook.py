"""The example notebook in a real kernel, and how results show themselves there."""

import json
from pathlib import Path

import nbclient
import nbformat
from IPython.core.formatters import DisplayFormatter

import splendor_sim
from tests.browser import browser, visit  # noqa: F401

NOTEBOOK = Path(__file__).parent.parent / "examples" / "win-chance.ipynb"


def test_the_example_goes_from_a_run_to_a_plot(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    monkeypatch.delenv("MPLBACKEND", raising=False)
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    plotted = "print([line.get_ydata().tolist() for line in axes.lines])"
    notebook.cells.append(nbformat.v4.new_code_cell(plotted))
    nbclient.execute(notebook, cwd=str(tmp_path), timeout=300)
    run, _, _, plot, comparison, lines = (
        cell.outputs[-1] for cell in notebook.cells if cell.cell_type == "code"
    )
    assert "<img" in run.data["text/html"] and "<table" in run.data["text/html"]
    assert "image/png" in plot.data and "buyer" in comparison.data["text/html"]
    chances = json.loads(lines.text)
    assert len(chances) == 4 and all(line[0] < 50 < line[-1] for line in chances)


def test_every_result_shows_its_report():
    public = [getattr(splendor_sim, name) for name in splendor_sim.__all__]
    results = [each for each in public if hasattr(each, "report")]
    assert len(results) >= 7 and all(hasattr(each, "_repr_html_") for each in results)
    assert all(hasattr(each, "_repr_mimebundle_") for each in results)


def shown(result):
    return DisplayFormatter().format(result)[0]


def test_a_terminal_gets_the_tables_and_text_gets_no_escapes(tmp_path):
    run = splendor_sim.simulate(["greedy", "random"], 2, out=tmp_path / "run", jobs=1)
    checked = splendor_sim.check_strategy("greedy", num_games=2, jobs=1)
    for result in (run, checked):
        assert shown(result)["text/plain"] == result.report()
        assert shown(result.report()) == {"text/plain": result.report()}
        assert "<table" in shown(result)["text/html"]
        assert shown([result])["text/plain"] == f"[{result!r}]"
    assert shown(splendor_sim.replay(run, 0))["text/plain"].count("\n") > 30
    assert repr(splendor_sim.new_games(3)) == "<Splendor: 3 games, 0 over>"


def test_a_replay_page_can_be_stepped_through_in_a_cell(tmp_path, visit):  # noqa: F811
    run = splendor_sim.simulate(['"<b>=greedy', "random"], 2, out=tmp_path / "run", jobs=1)
    page = visit(shown(splendor_sim.replay(run, "0-1", format="html"))["text/html"])
    (frame,) = page.main_frame.child_frames
    frame.select_option("select", index=1)
    frame.press("body", "End")
    assert '"<b> wins' in frame.inner_text("body")
