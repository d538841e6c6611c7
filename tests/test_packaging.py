"""The wheel, installed in a new environment and run from another folder."""

import json
import os
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

PROJECT = Path(__file__).parents[1]


def output(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, **options)
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    return done.stdout.decode()


def new_environment(folder):
    """It borrows the installed dependencies, so that the test needs no network."""
    venv.create(folder, symlinks=os.name == "posix")
    paths = sysconfig.get_paths("venv", {"base": folder, "platbase": folder})
    borrowed = [each for each in sys.path if each.endswith(("site-packages", "dist-packages"))]
    Path(paths["purelib"], "borrowed.pth").write_text("\n".join(borrowed), "utf-8")
    return Path(paths["scripts"])


def test_the_installed_wheel_does_the_main_job(tmp_path):
    output(sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, PROJECT)
    [wheel] = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    source = PROJECT
    files = (path for path in (source / "splendor_sim").rglob("*") if path.is_file())
    assert packed == {
        path.relative_to(source).as_posix() for path in files if "__pycache__" not in path.parts
    }

    scripts = new_environment(tmp_path / "new [env]")
    python = scripts / "python"
    output(python, "-m", "pip", "install", "--no-deps", "--no-index", "--ignore-installed", wheel)
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    found = output(python, "-c", "import splendor_sim as s; print(s.__file__)", cwd=elsewhere)
    assert "new [env]" in found

    program = scripts / "splendor-sim"
    output(program, "simulate", "engine", "nobles", "-n", "10k", "-o", "runs/first", cwd=elsewhere)
    report = json.loads(output(program, "report", "runs/first", "--format", "json", cwd=elsewhere))
    assert (report["games"], report["complete"]) == (10_000, True)
    assert {row["strategy"] for row in report["win_rate"]} == {"engine", "nobles"}
