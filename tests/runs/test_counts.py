import pytest

from splendor_sim.engine.seeds import check_seed
from splendor_sim.errors import InputError
from splendor_sim.runs.counts import parse_count


@pytest.mark.parametrize(
    "text", ["1000000", "1M", "1m", "1000k", "1e6", "1E+6", "1_000_000", "1,000,000", " 1 M ", 1e6]
)
def test_ways_to_write_a_million(text):
    assert parse_count(text) == 1_000_000


def test_fractions_of_a_unit_are_exact():
    assert [parse_count(text) for text in ("1.1k", "2.5M", "8.2e3")] == [1100, 2_500_000, 8200]


@pytest.mark.parametrize(
    "text", ["", "0", "-5", "1.5", "1,5", "1,5M", "10.000", "nan", "inf", "1MM", "many", True, None]
)
def test_what_is_not_clearly_a_count_is_refused(text):
    with pytest.raises(InputError, match="number of games"):
        parse_count(text)


@pytest.mark.parametrize("text", ["10000000001", "1e999", "9" * 5000])
def test_the_limit_is_stated(text):
    with pytest.raises(InputError, match="limit is 10,000,000,000"):
        parse_count(text)


@pytest.mark.parametrize("seed", [-1, 2**63, 1.5, "one", None])
def test_bad_seeds_are_refused(seed):
    with pytest.raises(InputError, match="seed"):
        check_seed(seed)
