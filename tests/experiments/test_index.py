"""The page that gathers the answers of several experiments."""

import re
from pathlib import Path

SHARED = 'strategy = "expert"\nagainst = "greedy"\ngames = 200\n'


def index_of(cli, first, second):
    for name, text in (("a.toml", first), ("b.toml", second)):
        Path(name).write_text(SHARED + text, encoding="utf-8")
    status, _, error = cli("run", ".", "-j", "1", "--format", "markdown", "-o", "out/README.md")
    assert status == 0, error
    return Path("out/README.md").read_text(encoding="utf-8"), error


def test_yes_no_or_the_number_is_in_bold(cli):
    index, error = index_of(
        cli,
        '[[study]]\nyes_if = "{win_rate} < 50%"\n'
        '[[study]]\nquestion = "Is it so?"\nvary.players = [2, 3]\n'
        '[[study]]\nindex = false\nquestion = "Hidden?"\n',
        '[[study]]\nwithout.forbid.do = "reserve"\n'
        '[[study]]\nanswer = "Yes, <b> *wins* {win_rate}."\nclaims = "{win_rate} > 50%"\n'
        'published = {who = "our club", source = "its book", value = 0.1}',
    )
    answers = re.findall(r"^### .*\n\n(.*)", index, re.MULTILINE)
    patterns = (
        r"\*\*No\*\*\. expert wins \d",
        r"expert wins \*\*[\d.]+%\*\* of games",
        r"The change .* by \*\*\+?[\d.]+\*\* percentage points.*†",
    )
    assert all(map(re.match, patterns, answers))
    assert answers[3].startswith(r"**Yes**, &lt;b&gt; \*wins\* ")
    assert len(answers) == 4
    assert re.findall(r"(\S+ \S+) asks for a yes or a no", error) == ["a.toml: 2"]
    assert "† Not every player was refitted" in index
    assert "Hidden?" not in index and "Hidden?" in Path("out/a.md").read_text(encoding="utf-8")
    assert re.search(r"\| Our club \| 10.0% \| [\d.]+% \| higher \|", index)
    [chart] = re.findall(r"\]\((.*\.svg)\)", index)
    assert "<svg" in Path("out", chart).read_text(encoding="utf-8")


def test_a_long_index_leaves_answers_to_their_pages(cli):
    studies = f'[[study]]\nquestion = "{"Why? " * 200}"\n'
    index, error = index_of(cli, studies * 11, studies)
    assert 1700 < len(index.split()) <= 1950
    assert index.count("###") == 8
    assert "[Method and figures, and 4 more questions](a.md)" in index
    assert "4 of the answers are only on their own pages" in error


def test_each_answer_links_to_its_heading_and_the_page_leads_back(cli):
    questions = ["Who wins, é?", "Same", "Same", "Contents"]
    first = "".join(f'[[study]]\nquestion = "{each}"\n' for each in questions)
    index, _ = index_of(
        cli, first, '[[study]]\nanswer = "{@2|turns}."\n[[study]]\nmeasure = "turns"'
    )
    anchors = ["who-wins-%C3%A9", "same", "same-1", "contents-1"]
    assert re.findall(r"\(a\.md#(.*)\)", index) == anchors
    long, short = (Path("out", name).read_text(encoding="utf-8") for name in ("a.md", "b.md"))
    assert re.findall(r"^- \[.*\]\(#(.*)\)", long, re.MULTILINE) == anchors
    assert long.count("[Contents](#contents) or [Questions and answers](README.md)") == 4
    assert "Contents" not in short and "(README.md)" in short
    assert re.search(r'The answer takes [\d.]+ \([\d.]+ to [\d.]+\) from "Study 2"', short)
