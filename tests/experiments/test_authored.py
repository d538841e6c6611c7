"""An author's sentence gets its figures from the data, and fails when they no longer support it."""

from pathlib import Path

import pytest

from splendor_sim import RunError

SWEEP = (
    'against = "greedy"\nvary.strategy = ["expert", "twin=expert", "random"]\ngames = 400\n'
    'seek = "highest"\nmeasure = ["win_rate", "cards"]\n'
)
PAIRED = 'strategy = "expert"\nwith.strategy = "greedy"\nagainst = "greedy"\ngames = 400\n'


def test_placeholders_are_filled_from_the_figures(study):
    found = study(
        SWEEP
        + 'answer = "{worst|name} buys {worst|cards}; {expert} or {expert|range}, {published}."\n'
        'published = {who = "a", source = "b", case = "expert", value = 0.25}'
    )
    rate, cards = found["rows"][0], found["rows"][5]
    value, low, high = (100 * rate[key] for key in ("value", "low", "high"))
    assert found["headline"] == (
        f"Random buys {cards['value']:.1f}; {value:.1f}% or {value:.1f}% "
        f"({low:.1f} to {high:.1f}%), "
        "25.0%."
    )
    assert found["answer"] == found["headline"]


def test_a_minus_is_never_dropped(study):
    found = study(PAIRED + 'answer = "{win_rate} {loss} {with} {without}"')
    [row] = found["rows"]
    size = f"{-100 * row['value']:.1f}"
    assert found["headline"].split() == [f"-{size}", size, "50.0%", f"{100 * row['without']:.1f}%"]


@pytest.mark.parametrize(
    ("claim", "outcome"),
    [
        ("{expert} > 50%", "Yes."),
        ("50% < {expert} < 100%", "Yes."),
        ("50% < {expert} < 51%", "No."),
        ("{random} > {expert}", "No."),
        ("{expert} > {twin=expert}", "Too close to call."),
        ("{expert} ~ {twin=expert}", "Yes."),
        ("{expert} ~ {random}", "No."),
        ("{expert|cards} > 5", "Yes."),
        ("{expert} may be best", "Yes."),
        ("{expert} is best", "Too close to call."),
        ("{random} may be best", "No."),
    ],
)
def test_a_claim_holds_only_if_the_data_are_clear(study, claim, outcome):
    assert study(f'{SWEEP}yes_if = "{claim}"')["headline"].startswith(outcome)
    if outcome == "Yes.":
        study(f'{SWEEP}claims = "{claim}"')
    else:
        with pytest.raises(RunError, match="false" if outcome == "No." else "too close to call"):
            study(f'{SWEEP}claims = "{claim}"')


def test_an_unsupported_sentence_fails_the_build_but_not_in_quick_mode(cli):
    text = f'[[study]]\n{PAIRED}answer = "Yes, by {{win_rate}}."\nclaims = ["{{win_rate}} > 0"]\n'
    Path("e.toml").write_text(text * 2, encoding="utf-8")
    status, _, error = cli("run", "e.toml", "-j", "1", "-o", "out.md")
    assert status == 1
    assert not Path("out.md").exists()
    for place in ("line 7: 1", "line 14: 2"):
        said = (
            f'error: e.toml, {place} claims "{{win_rate}} > 0", which is false: {{win_rate}} is -'
        )
        assert any(line.startswith(said) for line in error.splitlines())
    assert cli("run", "e.toml", "--quick", "-j", "1", "-o", "out.md").exit_code == 0


def test_a_figure_that_never_happened_fails(study):
    with pytest.raises(RunError, match="never happened"):
        study(PAIRED + 'rules.max_turns = 4\nmeasure = "noble_1_turn"\nanswer = "{noble_1_turn}."')


def test_one_study_brings_those_that_it_cites(cli):
    Path("e.toml").write_text(
        'strategy = "greedy"\ngames = 20\n'
        '[[study]]\nanswer = "{@b}"\n[[study]]\nname = "b"\nmeasure = "turns"\n[[study]]',
        encoding="utf-8",
    )
    found = cli("run", "e.toml", "--study", "1", "-j", "1", "--format", "json").json()
    first, cited = found["experiments"][0]["studies"]
    assert first["headline"] == f"{cited['rows'][0]['value']:.1f}"
