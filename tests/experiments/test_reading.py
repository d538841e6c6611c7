"""A fault anywhere in a file is refused in one line, before anything is played."""

from pathlib import Path

import pytest

GOOD = '[[study]]\nstrategy = "greedy"\ngames = 10\n\n[[study]]\nstrategy = "engine"\n'
PUBLISHED = 'published = {who = "a", source = "b", '


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("mesure = 1", "unknown key 'mesure'; did you mean 'measure'?"),
        ('kind = "turnament"', "did you mean 'tournament'?"),
        ('strategies = ["greedy"]', 'strategies is for kind = "tournament"'),
        ('game = "dual"', "did you mean 'duel'?"),
        ('against = "gredy"', "did you mean 'greedy'?"),
        ('against = "gone.toml"', "gone.toml"),
        ("against = 3", "against must be text"),
        ('against = "{level}"', "{level} needs levels"),
        ('against = "{levl}"\nlevels = "greedy"', "did you mean 'level'?"),
        ('against = "{level"', "has a { with no }"),
        ('against = ["greedy", "points"]\nplayers = 4', "2 opponents for a table of 4"),
        ('levels = ["greedy", "greedy"]', "'greedy' is given twice"),
        ("players = 5", "from 2 to 4, not 5"),
        ("rules.target_point = 3", "did you mean 'target_points'?"),
        ("rules = 3", "rules must be a table"),
        ("vary.rules.gold = [1, 99]", "from 0 to 20, not 99"),
        ("vary.rules.gold = [1, 1]", "given twice"),
        ("vary.rules.gold = []", "takes 1 to 50 entries"),
        (f"vary.players = {[2] * 51}", "takes 1 to 50 entries"),
        ("vary = {}", "vary needs a setting"),
        ("vary.player = [2]", "did you mean 'players'?"),
        ("vary.rules = [2]", "rules must be a table"),
        ("vary.strategy = [2]", "strategy must be text"),
        ("vary.forbid = [{}]", "numbers or of words"),
        (f"vary.rules = {{gold = {[*range(15)]}, gems = {[*range(15)]}}}", "225 cases, and the"),
        ('label = "{gold}"\nvary.rules = {gold = [1], gems = [4]}', "lacks {gems}"),
        ("vary.parameters.swich_turn = [3]", "did you mean 'switch_turn'?"),
        ('parameters.switch_turn = "soon"', "switch_turn"),
        ('label = "{valu}"\nvary.players = [2]', "did you mean 'value'?"),
        ("cases.a = {}\nvary.players = [2]", "vary or cases, not both"),
        ('label = "some"\nvary.players = [2]', "label needs {value}"),
        ("cases.a.player = 2", "did you mean 'players'?"),
        ("with.players = 3\nvary.players = [2]", "set both by a case and by with"),
        ('change = "x"', "needs with or without"),
        ('with.cards = "gone.csv"', "gone.csv"),
        ("nobles = 3", "the number dealt is rules.nobles"),
        ('measure = "winer.cards"', "did you mean 'winner'?"),
        ('measure = "crowns"', "unknown measure 'crowns'"),
        ('measure = "seat_2.turns"\nvary.players = [3, 2]', "unknown player 'seat_2'"),
        ('measure = "winner.seat_advantage"', "is of the whole game"),
        ('measure = "each_noble"\nvary.players = [2, 3]', "has cases of its own"),
        ('measure = "royals"\nkind = "cards"', "unknown measure 'royals'"),
        ('seek = "highest"', "needs vary or cases"),
        ('seek = "fairest"\nmeasure = "turns"\nvary.players = [2, 3]', "has no fair value"),
        ('games = "lots"', "not a number of games"),
        ("games = 100.000", "may be a decimal or 100000"),
        ('games = "100.000"', "may be a decimal or 100000"),
        ("seed = 1.000", "may be a decimal or 1000"),
        ("vary.rules.max_turns = [500, 1.000]", "may be a decimal or 1000"),
        ('against = "search:rollouts=20.000"', "may be a decimal or 20000"),
        ('against = "one\u2013colour"', "en dash"),
        ("seed = -1", "seed must be a whole number"),
        ('name = "My study"', "small letters, digits and hyphens"),
        ('refit = "yes"', "refit must be true or false"),
        ("fits = 2", "fits needs refit = true"),
        ("fits = 9\nrefit = true", "from 1 to 5"),
        ('refit_games = "lots"\nrefit = true', "not a number of games"),
        ('refit = true\ncases.a.strategy = "random"', "there is nothing to refit"),
        ('refit = true\nkind = "cards"', 'refit is for kind = "match"'),
        ('games = {gredy = 5}\nlevels = "greedy"', "did you mean 'greedy'?"),
        ('parameters.gredy.x = 5\nlevels = "greedy"', "did you mean 'greedy'?"),
        ('forbid.do = "reserv"', "did you mean 'reserve'?"),
        ('forbid = {do = "buy", when = "pionts > 0"}', "did you mean 'points'?"),
        ('forbid = "reserve"', "must be a table"),
        ('forbid.do = "buy"\ncases.a.strategy = "random"', "only a rule list or master"),
        ('position = "gone.toml"\nkind = "openings"', "gone.toml"),
        ('players = 3\nposition = "p.toml"\nkind = "openings"', "has its own players"),
        ('answer = "Yes."', "needs claims to rest on"),
        ('answer = "It wins 52%."', "52 is typed by hand"),
        ('answer = "{win_rat}"', "did you mean 'win_rate'?"),
        ('answer = "{win_rate"', "without its partner"),
        ('answer = "{@3}"', "unknown study '3'"),
        ('answer = "{best}"', "needs a ranking"),
        ('answer = "{without}"', "needs a paired test"),
        ('answer = "{published}"', "no such published figure"),
        ('answer = "{2|3}"\nvary.players = [2, 3]', "says one thing twice"),
        ('yes_if = "{win_rate} > 0"\nanswer = "Hm."', "answer or yes_if, not both"),
        ('claims = "{win_rate} >= 0"', "a claim compares with"),
        ('claims = "1 < 2"', "cannot compare two numbers"),
        ('claims = "{win_rate} > 50"', "write 50%"),
        ('claims = "{turns} > 5%"\nmeasure = "turns"', "leave out the %"),
        (PUBLISHED + "value = 57}", "a fraction"),
        (PUBLISHED + "value = nan}", "a fraction"),
        (PUBLISHED + "value = 0.5}\nvary.players = [2, 3]", "needs case"),
        (PUBLISHED + "value = 0.5, case = 4}\nvary.players = [2, 3]", "unknown case '4'"),
    ],
)
def test_a_fault_in_a_later_study_is_placed(cli, line, message):
    Path("e.toml").write_text(GOOD + line, encoding="utf-8")
    status, out, error = cli("run", "e.toml", "-o", "out.md")
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert error.startswith("error: e.toml, line 7: ")
    assert message in error
    assert [path.name for path in Path().iterdir()] == ["e.toml"]


@pytest.mark.parametrize(
    ("text", "arguments", "message"),
    [
        ("", [], "there is no study here"),
        ("format = 2\nnew = 1", [], "line 1: the format is 2, and this version reads up to 1"),
        ("[[study]]", [], "this study needs levels, or strategy"),
        ('[[study]]\nkind = "tournament"\nstrategies = ["greedy"]', [], "line 3: a tournament of"),
        (GOOD + 'name = "1"', [], "'1' is given twice"),
        (GOOD + 'name = "long"', ["--study", "lung"], "did you mean 'long'?"),
        (GOOD, ["gone.toml"], "gone.toml"),
        (GOOD, ["-o", "."], "it is a folder"),
        (GOOD, ["-o", "e.toml"], "cannot go in a .toml file"),
    ],
)
def test_other_faults(cli, text, arguments, message):
    Path("e.toml").write_text(text, encoding="utf-8")
    status, _, error = cli("run", "e.toml", *arguments)
    assert status == 2
    assert message in error
    assert not Path("runs").exists()


def test_pages_may_not_overwrite_each_other(cli):
    for name in ("e.toml", "readme.toml"):
        Path(name).write_text(GOOD, encoding="utf-8")
    status, _, error = cli("run", ".", "--format", "markdown", "-o", "out/README.md")
    assert status == 2
    assert "would both be written" in error
    assert not Path("runs").exists()


def test_paths_are_taken_from_the_file_and_settings_are_layered(cli):
    Path("a/b").mkdir(parents=True)
    Path("a/mine.toml").write_text('extends = "engine"', encoding="utf-8")
    Path("a/b/e.toml").write_text(
        "games = 8\nrules = {gold = 1, gems = 5}\n[[study]]\nstrategy = '..\\mine.toml'\n"
        "rules.gold = 2\ncases.x = {players = 3, rules.gems = 6, parameters.switch_turn = 9}",
        encoding="utf-8",
    )
    [run] = cli("run", "a/b/e.toml", "--seed", "5", "--format", "json").json()["experiments"][0][
        "studies"
    ][0]["runs"]
    report = cli("report", run, "win-rate", "--format", "markdown").stdout
    mine = Path("a/b/../mine.toml")
    assert f"{mine}:switch_turn=9 {mine} {mine} --rule gems=6 --rule gold=2 -n 9 --seed 5" in report
