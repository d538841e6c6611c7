"""Strategies whose strength does not depend on the built-ins that may be retuned."""

WEIGHTS = """\
# A comment on top, with an é.
description = "Weights to tune."

[parameters]
distance = { value = -3, min = -4, max = 6, step = 1 }   # far cards first: a poor start
greed = 2.5  # no range
fixed = { value = 1, min = 1, max = 1 }

[[rule]]
do = "buy"
best = "greed * points - fixed * price"

[[rule]]
do = "collect"
best = "points - distance * missing"
"""

NEVER_BUYS = """\
[[rule]]
do = "take"

[[rule]]
do = "reserve"
"""

PYTHON = """\
def choose_action(games):
    options = games.options
    return games.best(options.score(card=games.card.points), where=options.kind == "buy")
"""


def saved(folder, text, name="mine.toml"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def refusal(finished):
    assert (finished.exit_code, finished.stdout) == (2, "")
    [line] = finished.stderr.splitlines()
    return line
