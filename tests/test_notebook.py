"""The example notebook in a real kernel, and how results show themselves there."""

import json
from pathlib import Path

import nbclient
import nbformat

import splendor_sim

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
