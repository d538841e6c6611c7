"""The reference names the whole public surface, and the manual's links lead somewhere."""

import re
from pathlib import Path
from urllib.parse import unquote

import click
import pytest

import splendor_sim
from splendor_sim.cli.main import program
from splendor_sim.players.loading import load_strategies
from splendor_sim.players.registry import pace_of
from splendor_sim.studies.run_report.report import SECTIONS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def prose(path):
    return re.sub(r"^```.*?^```", "", path.read_text(encoding="utf-8"), flags=re.S | re.M)


def commands(group=program, prefix=""):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield prefix + name, command
        if isinstance(command, click.Group):
            yield from commands(command, f"{name} ")


@pytest.fixture(scope="module")
def reference():
    return prose(ROOT / "docs" / "commands.md")


def test_the_reference_has_a_row_for_each_command(reference):
    table = reference.split("\n## ")[1]
    listed = re.findall(r"^\| \[`([a-z]+(?: [a-z]+)?)\b", table, re.MULTILINE)
    assert sorted(listed) == sorted(name for name, _ in commands())


def test_the_reference_names_exactly_the_options(reference):
    options = [each for _, command in commands() for each in command.params]
    flags = {flag for each in options if isinstance(each, click.Option) for flag in each.opts}
    named = set(re.findall(r"(?<=[` ])--?[a-z][a-z-]*", reference))
    assert named - {"--help", "--version", "-m"} == flags
    choices = [each.type.choices for each in options if isinstance(each.type, click.Choice)]
    words = {word for group in [*choices, SECTIONS] for word in group}
    assert words - set(re.findall(r"[\w-]+", reference)) == set()


def test_the_reference_names_every_public_name(reference):
    members = [name for name in dir(splendor_sim.Run) if not name.startswith("_")]
    named = re.findall(r"`(\w+)[`(]", reference.partition("\n## Python")[2])
    assert {*splendor_sim.__all__, *members} - set(named) == set()


def anchors(path):
    headings = re.findall(r"^#+ (.*)", prose(path), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_resolve(page):
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    links = re.findall(r"\]\(([^)\s]+)\)", text) + re.findall(r"^\[.+\]: (\S+)", text, re.M)
    broken = []
    for link in links:
        name, _, anchor = unquote(link).partition("#")
        target = page.parent / name if name else page
        if "://" not in link and not (
            target.exists() and (not anchor or anchor in anchors(target))
        ):
            broken.append(link)
    assert broken == []


def test_the_readme_lists_every_page():
    table = prose(ROOT / "README.md").partition("\n## Manual")[2].partition("\n## ")[0]
    assert set(re.findall(r"\(docs/([\w-]+\.md)", table)) == {page.name for page in PAGES[1:]}


def test_the_pages_that_the_code_names_exist():
    files = [
        file for folder in ("splendor_sim", "strategies") for file in (ROOT / folder).rglob("*.py")
    ]
    code = "".join(file.read_text(encoding="utf-8") for file in files)
    named = set(re.findall(r"docs/([\w-]+\.md)", code))
    assert named and named <= {page.name for page in PAGES}


@pytest.mark.parametrize("name", ["random", "master", "search"])
def test_the_default_number_of_games(name):
    games = pace_of(load_strategies([name, "greedy"])[1]).run
    assert f"`{name}` | {games:,} |" in prose(ROOT / "docs" / "runs.md")


def test_the_findings_in_the_readme_are_those_of_the_generated_reports():
    def words(path):
        return " ".join((ROOT / path).read_text(encoding="utf-8").split())

    findings = re.findall(r"[+\d.]+%? \([+\d.]+ to [+\d.]+%?\)", words("README.md"))
    reports = " ".join(map(words, (ROOT / "reports").glob("*.md")))
    assert len(findings) == 5
    assert [finding for finding in findings if finding not in reports] == []
